package studio

import (
	"cmp"
	"context"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/registry"
	"dqstudio/rules/lists"
	"dqstudio/rules/scoreboard"
	"dqstudio/store"
)

// Lineage joins tables by the live pipelines and dbt models.
type Lineage struct {
	state     *store.State
	pipelines *Pipelines
	contracts *Contracts
	// declared holds what each version says, by its id, so that a page parses nothing.
	declared *lru.Cache[string, declaration]
}

// declaration is what a live pipeline or dbt model says.
type declaration struct {
	by       rules.Builder
	tableKey string
	links    []*rules.Edge
	// A model is built at table, and at location in dbt's names.
	table     rules.TableName
	location  string
	dependsOn []dependency
}

// dependency is a name of dbt's, in lower case, and the link from where it would be if it is no model's.
type dependency struct {
	location string
	unmapped *rules.Edge
}

func newLineage(state *store.State, pipelines *Pipelines, contracts *Contracts) *Lineage {
	declared, _ := lru.New[string, declaration](20_000) // fails only for a size below 1
	return &Lineage{state, pipelines, contracts, declared}
}

var (
	builderParts     = []store.Part{store.LiveOf(rules.KindPipeline), store.LiveOf(rules.KindContract)}
	everyDeclaration = store.ListingOf(builderParts, 1, func(d *declaration) string { return d.tableKey }, byTableAndBuilder)
	lineageGraph     = store.Derivation[rules.Graph]{From: builderParts, Kept: 1}
)

func byTableAndBuilder(a, b *declaration) int {
	return cmp.Or(cmp.Compare(a.tableKey, b.tableKey), cmp.Compare(a.by.Title, b.by.Title), cmp.Compare(a.by.ID, b.by.ID))
}

// Of returns what some tables are built from and what is built from them, with how each stands.
func (l *Lineage) Of(ctx context.Context, caller rules.Caller, tables ...rules.TableName) (rules.Lineage, error) {
	graph, err := lineageGraph.Get(ctx, l.state, nil, func() (rules.Graph, error) {
		all, err := everyDeclaration.Get(ctx, l.state, nil, func(tableKeys []string) ([]declaration, error) { return l.read(ctx, tableKeys) })
		return rules.GraphOf(edgesOf(all)), err
	})
	lineage := graph.Lineage(tables, func(scope rules.Scope) bool { return caller.Can(rules.MayView, scope) })
	if err != nil || len(lineage.Links) == 0 {
		return lineage, err
	}
	shown := lists.Map(slices.Concat(tables, lineage.Upstream, lineage.Downstream), rules.TableName.Key)
	standings, err := l.state.BriefsOn(ctx, caller.Scopes(rules.MaySeeRuns), lists.Set(shown))
	lineage.Quality = map[string]rules.TableScore{}
	for _, table := range scoreboard.Of(standings, nil, nil).Tables {
		lineage.Quality[table.Table.Key()] = *table
	}
	return lineage, err
}

func (l *Lineage) read(ctx context.Context, tableKeys []string) (all []declaration, err error) {
	for _, query := range []store.DocumentQuery{
		{Kind: rules.KindPipeline},
		{Kind: rules.KindContract, DocumentFilter: rules.DocumentFilter{Label: registry.LabelFormat + "=" + string(contract.DBT)}},
	} {
		query.Scopes, query.Status, query.TableKeys = []rules.Scope{everywhere}, rules.StatusLive, tableKeys
		page, err := l.state.Documents(ctx, query)
		if err != nil {
			return nil, err
		}
		all = append(all, lists.Map(page.Items, l.declaration)...)
	}
	return all, nil
}

func (l *Lineage) declaration(d rules.Document) declaration {
	declared, ok := l.declared.Get(d.Approved.ID)
	if ok {
		return declared
	}
	by, table := rules.Builder{Kind: d.Kind, ID: d.ID, Title: d.Approved.Title, Home: d.Approved.Tables.Home()}, d.Approved.Table
	if declared = (declaration{by: by, table: table, tableKey: table.Key()}); d.Kind == rules.KindPipeline {
		for _, link := range l.pipelines.Read(d.Approved).Links() {
			declared.links = append(declared.links, rules.EdgeOf(link.From, link.To, by))
		}
	} else if read := l.contracts.Read(d.Approved); read.Model != nil && len(read.Tables) > 0 {
		declared.location = strings.ToLower(read.Tables[0].Location)
		for _, name := range read.Model.DependsOn {
			declared.dependsOn = append(declared.dependsOn, dependency{strings.ToLower(name), rules.EdgeOf(beside(name, declared.location, table), table, by)})
		}
	}
	l.declared.Add(d.Approved.ID, declared)
	return declared
}

// edgesOf gives the pipelines' links, and then the models'.
func edgesOf(all []*declaration) (edges []*rules.Edge) {
	models := map[string]*declaration{}
	for _, d := range all {
		if edges = append(edges, d.links...); d.location != "" {
			models[d.location] = d
		}
	}
	for _, d := range all {
		for _, dependency := range d.dependsOn {
			edge := dependency.unmapped
			if model := models[dependency.location]; model != nil && model.table != edge.From {
				edge = rules.EdgeOf(model.table, d.table, d.by)
			}
			if !edge.From.IsZero() && !edge.From.Is(d.table) {
				edges = append(edges, edge)
			}
		}
	}
	return edges
}

// beside finds a table of dbt's that has no contract: it has moved as the model that reads it has.
func beside(name, model string, mapped rules.TableName) rules.TableName {
	table, _ := rules.ParseTableName(name) // a name that cannot be read is left out
	if was, err := rules.ParseTableName(model); err == nil && strings.EqualFold(table.Catalog, was.Catalog) {
		table.Catalog = mapped.Catalog
		if strings.EqualFold(table.Schema, was.Schema) {
			table.Schema = mapped.Schema
		}
	}
	return table
}
