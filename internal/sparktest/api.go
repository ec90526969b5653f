package sparktest

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	tokenPrefix  = "token-of-"
	clientSecret = "the-apps-secret"
)

type object = map[string]any

type handler func(response http.ResponseWriter, request *http.Request, user string)

func (w *Workspace) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /oidc/.well-known/oauth-authorization-server", func(response http.ResponseWriter, _ *http.Request) {
		answer(response, object{"authorization_endpoint": w.URL + "/oidc/v1/authorize", "token_endpoint": w.URL + "/oidc/v1/token"})
	})
	mux.HandleFunc("POST /oidc/v1/token", w.issueToken)
	mux.HandleFunc("GET /.well-known/databricks-config", func(response http.ResponseWriter, _ *http.Request) {
		answer(response, object{"oidc_endpoint": w.URL + "/oidc"})
	})
	for _, route := range []struct {
		pattern, scope string
		handle         handler
	}{
		{"POST /sql/1.0/warehouses/" + WarehouseID, "sql", w.serveWarehouse},
		{"GET /api/2.0/sql/warehouses/" + WarehouseID, "sql", w.describeWarehouse},
		{"GET /api/2.0/preview/scim/v2/Me", "", w.me},
		{"GET /api/2.0/preview/scim/v2/Groups", "scim", w.listGroups},
		{"GET /api/2.1/unity-catalog/catalogs", "catalog.catalogs:read", w.listCatalogs},
		{"GET /api/2.1/unity-catalog/schemas", "catalog.schemas:read", w.listSchemas},
		{"GET /api/2.1/unity-catalog/schemas/{name}", "catalog.schemas:read", w.describeSchema},
		{"GET /api/2.1/unity-catalog/table-summaries", "catalog.tables:read", w.listTables},
		{"GET /api/2.1/unity-catalog/tables/{name}", "catalog.tables:read", w.describeTable},
		{"GET /api/2.1/unity-catalog/policies/TABLE/{name}", "unity-catalog", w.listPolicies},
		{"GET /api/2.0/postgres/projects/{endpoint...}", "postgres", w.describeLakebase},
		{"POST /api/2.0/postgres/credentials", "postgres", w.issuePassword},
		{"/api/2.0/fs/files/{path...}", "files.files", w.serveFile},
		{"/", "", func(response http.ResponseWriter, _ *http.Request, _ string) {
			refuse(response, http.StatusNotFound, "No API found.")
		}},
	} {
		mux.HandleFunc(route.pattern, w.signedIn(route.scope, route.handle))
	}
	return mux
}

func answer(response http.ResponseWriter, body object) {
	response.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(response).Encode(body)
}

func refuse(response http.ResponseWriter, status int, message string) {
	response.Header().Set("Content-Type", "application/json")
	response.Header().Set("Retry-After", "1")
	response.WriteHeader(status)
	answer(response, object{"error_code": strings.ToUpper(strings.ReplaceAll(http.StatusText(status), " ", "_")), "message": message})
}

func (w *Workspace) issueToken(response http.ResponseWriter, request *http.Request) {
	if id, secret, _ := request.BasicAuth(); id != w.App || secret != clientSecret {
		refuse(response, http.StatusUnauthorized, "Client authentication failed.")
		return
	}
	answer(response, object{"access_token": Token(w.App), "token_type": "Bearer", "expires_in": 3600})
}

type fault struct {
	pathPrefix    string
	status, times int
}

// Fail makes the next requests whose paths start so end in a status.
func (w *Workspace) Fail(pathPrefix string, status, times int) (mend func()) {
	added := &fault{pathPrefix, status, times}
	w.locked(func() { w.faults = append(w.faults, added) })
	return func() { w.locked(func() { added.times = 0 }) }
}

// SetStarting makes the warehouse answer as one that is not up yet.
func (w *Workspace) SetStarting(starting bool) { w.locked(func() { w.starting = starting }) }

// WithholdScopes sets the scopes that users' tokens lack.
func (w *Workspace) WithholdScopes(scopes ...string) { w.locked(func() { w.lacksScope = scopes }) }

func (w *Workspace) signedIn(scope string, handle handler) http.HandlerFunc {
	return func(response http.ResponseWriter, request *http.Request) {
		user, valid := strings.CutPrefix(request.Header.Get("Authorization"), "Bearer "+tokenPrefix)
		status, message := w.admit(user, scope, request.URL.Path)
		switch {
		case !valid:
			refuse(response, http.StatusUnauthorized, "Credential was not sent or was of an unsupported type for this API.")
		case status != 0:
			refuse(response, status, message)
		default:
			handle(response, request, user)
		}
	}
}

func (w *Workspace) admit(user, scope, path string) (status int, message string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if user == owner {
		return 0, ""
	}
	w.requests = append(w.requests, Request{user, path})
	for _, fault := range w.faults {
		if fault.times > 0 && strings.HasPrefix(path, fault.pathPrefix) {
			fault.times--
			return fault.status, http.StatusText(fault.status)
		}
	}
	if user != w.App && (scope == "scim" || scope == "unity-catalog" || slices.Contains(w.lacksScope, scope)) {
		return http.StatusForbidden, "Invalid scope, required scopes: " + scope
	} else if w.starting && strings.HasPrefix(path, "/sql/") {
		return http.StatusServiceUnavailable, "The warehouse is starting."
	}
	return 0, ""
}

func (w *Workspace) describeWarehouse(response http.ResponseWriter, _ *http.Request, _ string) {
	w.locked(func() {
		answer(response, object{"id": WarehouseID, "state": map[bool]string{true: "STARTING", false: "RUNNING"}[w.starting]})
	})
}

func (w *Workspace) me(response http.ResponseWriter, _ *http.Request, user string) {
	var groups []object
	w.locked(func() {
		for _, group := range w.groups[user] {
			groups = append(groups, object{"display": group})
		}
	})
	name, _, _ := strings.Cut(user, "@")
	answer(response, object{"userName": user, "displayName": name, "groups": groups})
}

var groupFilter = regexp.MustCompile(`^displayName co "(.*)"$`)

func (w *Workspace) listGroups(response http.ResponseWriter, request *http.Request, _ string) {
	var names []string
	w.locked(func() { names = slices.Concat(slices.Collect(maps.Values(w.groups))...) })
	slices.Sort(names)
	wanted := groupFilter.ReplaceAllString(request.FormValue("filter"), "$1")
	var found []object
	for _, name := range slices.Compact(names) {
		if strings.Contains(name, wanted) {
			found = append(found, object{"displayName": name})
		}
	}
	start, _ := strconv.Atoi(request.FormValue("startIndex"))
	answer(response, object{"Resources": found[min(max(start-1, 0), len(found)):], "startIndex": start})
}

func (w *Workspace) serveFile(response http.ResponseWriter, request *http.Request, user string) {
	path := "/" + request.PathValue("path")
	sent, _ := io.ReadAll(request.Body)
	w.mu.Lock()
	defer w.mu.Unlock()
	switch content, exists := w.files[path]; {
	case w.lacks(user, Modify, strings.ReplaceAll(strings.TrimPrefix(path, "/Volumes/"), "/", ".")):
		refuse(response, http.StatusForbidden, "User does not have WRITE VOLUME on the volume.")
	case request.Method == http.MethodPut:
		w.files[path] = sent
		response.WriteHeader(http.StatusNoContent)
	case exists:
		_, _ = response.Write(content)
	default:
		refuse(response, http.StatusNotFound, "The file being accessed is not found.")
	}
}

// File returns what has been written to a volume.
func (w *Workspace) File(path string) (content string) {
	w.locked(func() { content = string(w.files[path]) })
	return content
}
