package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"dqstudio/rules"
)

// What a route may need instead of a role's permission.
const (
	anyone   rules.Permission = "anyone"
	signedIn rules.Permission = "signed in"
)

const (
	healthPath = "/healthz"
	assetPath  = "/static/:version/:file"
	signInPath = "/sign-in"
	uploadPath = "/uploads"
	// LinkPath, followed by a secret, is a one-time sign-in link.
	LinkPath = "/sign-in/link/"
	// invitationPath leads to the same by a button, so that a chat's preview does not use the link up.
	invitationPath = "/sign-in/invitation/"
	// CallbackPath is where an identity provider sends people back to.
	CallbackPath = "/sign-in/callback"
)

// pageRoute adds a route with the permission that it needs.
type pageRoute func(path string, need rules.Permission, handler echo.HandlerFunc)

// addPages states each route's permission. That is only a first gate: the studio then checks the
// permission on the very table or rule.
func (s *Server) addPages() {
	add := func(method string) pageRoute {
		return func(path string, need rules.Permission, handler echo.HandlerFunc) {
			s.needs[method+" "+path] = need
			s.echo.Add(method, path, handler)
		}
	}
	get, post := add(http.MethodGet), add(http.MethodPost)

	get(healthPath, anyone, showHealth)
	add(http.MethodHead)(healthPath, anyone, showHealth)
	get(assetPath, anyone, serveAsset)
	if s.Platform != nil {
		s.addPlatformPages(get)
	} else {
		s.addSignInPages(get, post)
	}
	get("/account", signedIn, s.showAccount)

	get("/", signedIn, s.showHome)
	get("/attention", signedIn, s.showAttention)
	get("/table-names", signedIn, s.suggestTables)
	get("/search", rules.MayView, s.search)
	get("/checks", rules.MayView, s.showChecks)

	get("/tables", rules.MayView, s.listTables)
	get("/tables/:table", rules.MayView, s.showTable)
	get("/tables/:table/runs", rules.MayView, s.showTableRuns)
	get("/tables/:table/rows", rules.MayRead, s.showTableRows)
	get("/tables/:table/file", rules.MayRead, s.showTableFile)
	post("/tables/:table/file", rules.MayAuthor, s.setReading)
	post("/tables/:table/delete", rules.MayAuthor, s.deleteUpload)
	post("/ownership", rules.MayAuthor, s.assignOwnership)
	post(uploadPath, rules.MayAuthor, s.upload)

	get("/editor", rules.MayAuthor, s.showEditor)
	post("/editor", rules.MayAuthor, s.commandEditor)
	post("/editor/preview", rules.MayAuthor, s.previewEditor)
	post("/editor/run", rules.MayAuthor, s.runEditor)
	post("/editor/sql", rules.MayAuthor, s.showEditorSQL)

	get("/rules", rules.MayView, s.listRules)
	get("/export", rules.MayView, s.exportRules)
	get("/reviews", rules.MayView, s.showQueue)
	post("/rules/bulk", rules.MayAuthor, s.actOnRules)
	get("/rules/:id", rules.MayView, s.showRule)
	get("/rules/:id/sql", rules.MayRead, s.showRuleSQL)
	s.addReviewPages(rules.KindRule, get, post)
	get("/repairs", rules.MayAuthor, s.showRepairs)
	get("/repairs/notice", rules.MayAuthor, s.showRepairNotice)
	post("/repairs", rules.MayAuthor, s.repair)

	get("/import", rules.MayAuthor, s.showImport)
	post("/import", rules.MayAuthor, s.importRules)
	post("/import/file", rules.MayAuthor, s.loadImportFile)
	post("/import/preview", rules.MayAuthor, s.previewImport)
	post("/import/run", rules.MayAuthor, s.runImport)

	s.addExportPages(get, post)
	s.addMonitoringPages(get, post)
	s.addSuggestionPages(get, post)
	s.addContractPages(get, post)
	s.addPipelinePages(get, post)
	s.addSchemaPages(get, post)

	get("/admin/first-steps", rules.MayAdminister, s.showFirstSteps)
	get("/admin/access", rules.MayAdminister, s.showAccess)
	get("/admin/scopes", rules.MayAdminister, s.suggestScopes)
	get("/admin/mapped-groups", rules.MayAdminister, s.suggestMappedGroups)
	post("/admin/mappings", rules.MayAdminister, s.mapGroup)
	post("/admin/mappings/:id/delete", rules.MayAdminister, s.unmapGroup)
	post("/admin/people/remove", rules.MayAdminister, s.removePerson)
	get("/admin/settings", rules.MayAdminister, s.showSettings)
	post("/admin/settings", rules.MayAdminister, s.saveSettings)
	get("/admin/audit", rules.MayAdminister, s.showAudit)
}

func (s *Server) addSignInPages(get, post pageRoute) {
	get(signInPath, anyone, s.showSignIn)
	switch {
	case s.config.Personas != nil:
		post("/demo/persona", anyone, s.switchPersona)
	case s.config.OIDC != nil:
		get(signInPath+"/provider", anyone, s.beginProviderSignIn)
		get(CallbackPath, anyone, s.finishProviderSignIn)
	default:
		get(LinkPath+":secret", anyone, s.redeemLink)
		get(invitationPath+":secret", anyone, s.showInvitation)
		post(invitationPath+":secret", anyone, s.redeemLink)
		post("/admin/links", rules.MayAdminister, s.createLink)
		post("/admin/people", rules.MayAdminister, s.savePerson)
	}
	post("/sign-out", signedIn, s.signOut)
	post("/account/tokens", signedIn, s.createToken)
	post("/account/tokens/:id/revoke", signedIn, s.revokeToken)
}
