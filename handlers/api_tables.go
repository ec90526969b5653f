package handlers

import (
	"context"

	"dqstudio/internal/studio"
	"dqstudio/rules"
)

// TableResource is a table that rules can be written for.
type TableResource struct {
	Table        string `json:"table_fqn"`
	Owner        string `json:"owner,omitempty"`
	Domain       string `json:"domain,omitempty"`
	LiveRules    int    `json:"live_rules"`
	PendingRules int    `json:"pending_rules"`
}

func (a api) addTables() {
	serve(a, endpoint{"GET /tables", rules.MayView, "list-tables", "List tables"}, a.listTables)
}

func (a api) listTables(ctx context.Context, caller rules.Caller, in *struct {
	Paging
	Catalog string `query:"catalog"`
	Schema  string `query:"schema" doc:"Within the catalog."`
	Text    string `query:"q" doc:"Words in the table's name."`
}) (*answer[List[TableResource]], error) {
	if in.Schema != "" && in.Catalog == "" {
		in.Catalog = rules.DefaultCatalog
	}
	listing, err := a.Tables.List(ctx, caller, studio.TableFilter{Scope: rules.Scope{Catalog: in.Catalog, Schema: in.Schema}, Text: in.Text, Paging: in.parse()})
	if err == nil && len(listing.Unreachable) > 0 { // A script would take the rest for all.
		err = rules.Errorf(rules.ErrBusy, "%s", listing.Unreachable[0])
	}
	return listOf(listing.Page, func(t rules.TableSummary) TableResource {
		return TableResource{Table: t.Name.String(), Owner: t.Ownership().Owner, Domain: t.Ownership().Domain, LiveRules: t.Rules.Live, PendingRules: t.Rules.Pending}
	}), err
}
