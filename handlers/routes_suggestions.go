package handlers

import (
	"dqstudio/internal/studio"
	"dqstudio/rules"
)

func (s *Server) addSuggestionPages(get, post pageRoute) {
	get("/tables/:table/profile", rules.MayRead, s.showProfile)
	post("/tables/:table/profile", rules.MayRead, s.startProfile)
	get(studio.ProfilesTakenPath+"/:id", rules.MayRead, s.showProfileTaken)

	get("/suggest", rules.MayAuthor, s.showSuggest)
	post("/suggest", rules.MayAuthor, s.suggestFromData)
	get("/describe", rules.MayAuthor, s.showDescribe)
	post("/describe", rules.MayAuthor, s.describe)
	get(studio.CandidatesPath+"/:id", rules.MayAuthor, s.showCandidates)
	post(studio.CandidatesPath+"/:id", rules.MayAuthor, s.acceptCandidates)

	get("/library", rules.MayAuthor, s.listTemplates)
	get("/library/new", rules.MayAuthor, s.showTemplateForm)
	post("/library", rules.MayAuthor, s.saveTemplate)
	post("/library/preview", rules.MayAuthor, s.previewTemplate)
	get("/library/:id", rules.MayAuthor, s.showTemplate)
	get("/library/:id/edit", rules.MayAuthor, s.showTemplateForm)
	post("/library/:id/apply", rules.MayAuthor, s.applyTemplate)
	post("/library/:id/update", rules.MayAuthor, s.updateUses)
	post("/library/:id/delete", rules.MayAuthor, s.deleteTemplate)

	get("/admin/model", rules.MayAdminister, s.showModelSettings)
	post("/admin/model", rules.MayAdminister, s.saveModelSettings)
}
