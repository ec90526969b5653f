package views

import (
	"net/url"

	"github.com/a-h/templ"

	"dqstudio/rules"
)

const (
	crossTableTitle = "Cross-table rules"
	crossTableURL   = "/rules?cross=true"
)

// WithQuery adds pairs of keys and values to a path, leaving out the empty values.
func WithQuery(path string, pairs ...string) string { return amended(path, url.Values{}, pairs...) }

// amended is a page's address with some of its parameters changed.
func amended(path string, query url.Values, pairs ...string) string {
	changed := url.Values{}
	for key := range query {
		changed.Set(key, query.Get(key))
	}
	for i := 0; i < len(pairs); i += 2 {
		changed.Set(pairs[i], pairs[i+1])
	}
	for key := range changed {
		if changed.Get(key) == "" {
			changed.Del(key)
		}
	}
	if len(changed) == 0 {
		return path
	}
	return path + "?" + changed.Encode()
}

// TableURL is a table's page or, for a cross-table rule's name, the list of such rules.
func TableURL(name rules.TableName) string {
	if name.IsCrossTable() {
		return crossTableURL
	}
	return "/tables/" + url.PathEscape(name.String())
}

func schemaURL(scope rules.Scope) string {
	return WithQuery("/tables", "catalog", scope.Catalog, "schema", scope.Schema)
}

// RuleURL is a rule's page.
func RuleURL(id string) string { return "/rules/" + id }

// RunURL is a run's page.
func RunURL(id string) string { return "/runs/" + id }

// EditURL opens stored rules in the editor.
func EditURL(ids ...string) string { return "/editor?" + url.Values{"rule": ids}.Encode() }

func newRuleURL(table rules.TableName, column string) string {
	return WithQuery("/editor", "table", table.String(), "column", column)
}

func repairURL(table rules.TableName) string { return WithQuery("/repairs", "table", table.String()) }

// posts makes a form go through htmx, so that a refusal leaves what was typed in place.
func posts(url string) templ.Attributes {
	return templ.Attributes{"method": "post", "action": url, "hx-post": url, "hx-sync": "this:drop", "hx-disable": "findAll button"}
}

// narrows makes a form of filters redraw #listing, and keeps the filters in the address.
func narrows(path string) templ.Attributes { return narrowsPart(path, "#listing") }

func narrowsPart(path, selector string) templ.Attributes {
	return templ.Attributes{
		"action": path, "autocomplete": "off", "hx-get": path, "hx-trigger": "input delay:250ms, submit", "hx-sync": "this:replace",
		"hx-target": selector, "hx-select": selector, "hx-swap": "outerHTML", "hx-push-url": "true",
	}
}

// ScheduleURL is a schedule's page.
func ScheduleURL(id string) string { return "/schedules/" + id }

func incidentURL(id string) string { return "/incidents/" + id }

func quarantineURL(runID, clauseKey string) string {
	return WithQuery(RunURL(runID)+"/quarantine", "rule", clauseKey)
}

func documentURL(kind rules.Kind, id string) string {
	return DocumentURL(rules.Document{Head: rules.Head{ID: id}, Kind: kind})
}
