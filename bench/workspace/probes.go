//go:build cgo && unix

package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"dqstudio/rules/lists"
)

// parameters fills in a route's path. Names in capitals stand for what findFixtures finds.
var parameters = strings.NewReplacer(
	":table", "TABLE", ":version/:file", "ASSETS/app.css", "/rules/:id", "/rules/RULE", "/contracts/:id", "/contracts/CONTRACT",
	"/pipelines/:id", "/pipelines/PIPELINE", "/schemas/:id", "/schemas/SCHEMA", "/runs/:id", "/runs/RUN", "/schedules/:id", "/schedules/SCHEDULE",
	"/incidents/:id", "/incidents/INCIDENT", "/targets/:id", "/targets/TARGET", "/library/:id", "/library/TEMPLATE", "/profiles/:id", "/profiles/PROFILE",
	"/taken/:id", "/taken/PROFILING", "/suggestions/:id", "/suggestions/SUGGESTING", "/contract-drafts/:id", "/contract-drafts/DRAFTING",
	"/pipeline-counts/:id", "/pipeline-counts/COUNTING", "/contract-trials/:id", "/contract-trials/TRYING",
)

// skipped gives the reason for each GET route that is not timed.
var skipped = map[string]string{
	"/sign-in/link/:secret": "a link works only once",
}

// queries lists the ways in which a route is asked, with spaces between; "-" is without a query. Any
// other route is asked once, without one. "nothing" matches nothing. A list of the API is asked for
// no more than the small workspace has.
var queries = map[string]string{
	"/search":                      "q=amount q=sales+orders_0 q=nothing",
	"/table-names":                 "q=orders q=nothing",
	"/tables":                      "- q=orders q=sales.orders_0 q=nothing catalog=local&schema=sales",
	"/rules":                       "- q=amount q=sales q=sales.orders_0 q=nothing table=TABLE status=live status=draft status=retired label=tier=gold label=nothing owner=sales-team owner=nothing domain=domain1 domain=nothing source=api cross=true",
	"/reviews":                     "- queue=pending queue=returned queue=discussed queue=drafts",
	"/editor":                      "- table=TABLE rule=RULE",
	"/export":                      "table=TABLE",
	"/repairs":                     "- table=GONE&to=TABLE",
	"/exports":                     "- q=sales.orders_0 state=behind",
	"/exports/review":              "- table=TABLE",
	"/exports/diff":                "table=TABLE&target=default",
	"/runs":                        "- table=TABLE schema=local.sales schema=local.nothing status=passed status=not_passed status=failed status=success type=manual mine=true table=TABLE&status=not_passed schedule=SCHEDULE batch=BATCH document=CONTRACT",
	"/incidents":                   "- status=all status=resolved status=snoozed severity=warn table=TABLE table=TABLE&status=all mine=true owner=nothing document=CONTRACT",
	"/insights":                    "- domain=domain1 days=90 all=true",
	"/insights/coverage":           "- of=columns",
	"/contracts":                   "- q=sales q=nothing format=observakit status=draft owner=sales-team",
	"/contracts/results":           "limit=10 limit=10&contract_id=sales-orders_0",
	"/schemas":                     "- q=nothing",
	"/schemas/dictionary":          "- q=receipts q=nothing personal=true",
	"/pipelines":                   "- q=nothing",
	"/lineage/downstream":          "table=TABLE",
	"/describe":                    "- tables=TABLE",
	"/admin/audit":                 "- q=approved q=sales.orders_0 q=nothing subject=schedule",
	"/schedules":                   "- q=sales q=nothing",
	"/runs/new":                    "- q=sales q=nothing",
	"/suggest":                     "- q=sales q=nothing",
	"/admin/access":                "- q=sales",
	"/admin/scopes":                "q=sales",
	"/admin/mapped-groups":         "q=sales",
	"/api/v1/role-mappings":        "limit=20",
	"/api/v1/schedules":            "limit=50",
	"/api/v1/library/:id/uses":     "limit=50",
	"/admin/alerts":                "- troubled=true",
	"/api/v1/rules":                "- table=TABLE q=nothing status=pending_approval",
	"/api/v1/rules/export":         "table=TABLE",
	"/api/v1/runs":                 "- table=TABLE status=failed",
	"/api/v1/runs/:id/quarantine":  "format=csv",
	"/api/v1/insights":             "table=TABLE",
	"/api/v1/coverage":             "limit=25 limit=25&of=columns",
	"/api/v1/exports":              "- table=TABLE",
	"/api/v1/exports/diff":         "table=TABLE&target=default",
	"/api/v1/contracts":            "limit=50 table=TABLE",
	"/api/v1/contracts/from-rules": "table=TABLE",
	"/api/v1/schemas":              "limit=50 table=TABLE",
	"/api/v1/schemas/dictionary":   "limit=50",
	"/api/v1/schemas/from-table":   "table=TABLE",
	"/api/v1/pipelines":            "limit=50",
	"/api/v1/lineage":              "table=TABLE",
	"/api/v1/expectations":         "table=TABLE",
	"/api/v1/profiles":             "table=TABLE",
	"/api/v1/profiles/:id/drift":   "from=PROFILE",
}

// wholes are the addresses whose answer holds all of something, and so grows with the workspace.
var wholes = []string{"/export?format=zip", "/api/v1/insights", "/api/v1/role-mappings", "/api/v1/schedules", "/api/v1/library/TEMPLATE/uses", "/schemas/dictionary.md", "/repairs?left=1000000"}

// listPages may send at most mostStatements on Delta.
var listPages = []string{"/", "/tables", "/rules", "/reviews", "/runs", "/incidents", "/schedules", "/contracts", "/schemas", "/pipelines", "/exports", "/library", "/inbox", "/admin/audit"}

// addresses returns what to ask of each of a server's GET routes, and fails unless all are accounted for.
func addresses(routes []string) (all []string, err error) {
	unknown := slices.Concat(slices.Collect(maps.Keys(queries)), slices.Collect(maps.Keys(skipped)))
	for _, route := range routes {
		pattern, isGet := strings.CutPrefix(route, "GET ")
		if !isGet {
			continue
		}
		unknown = slices.DeleteFunc(unknown, func(other string) bool { return other == pattern })
		path := strings.Replace(parameters.Replace(pattern), "/invitation/:secret", "/invitation/any", 1)
		switch {
		case skipped[pattern] != "":
		case strings.Contains(path, ":"):
			return nil, fmt.Errorf("%s is not timed: give its parameter a value, or a reason to skip it, in probes.go", route)
		case queries[pattern] == "":
			all = append(all, path)
		default:
			for query := range strings.FieldsSeq(queries[pattern]) {
				all = append(all, strings.TrimSuffix(path+"?"+query, "?-"))
			}
		}
	}
	if len(unknown) > 0 {
		return nil, fmt.Errorf("probes.go names routes that the server does not have: %v", unknown)
	}
	return lists.Set(append(all, wholes...)), nil
}
