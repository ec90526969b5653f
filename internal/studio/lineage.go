package studio

import (
	"context"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/registry"
	"dqstudio/rules/lists"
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

// declaration is a pipeline's links, or a dbt model's place and what it is built from, in dbt's names.
type declaration struct {
	links     []rules.Link
	location  string
	dependsOn []string
}

func newLineage(state *store.State, pipelines *Pipelines, contracts *Contracts) *Lineage {
	declared, _ := lru.New[string, declaration](20_000) // fails only for a size below 1
	return &Lineage{state, pipelines, contracts, declared}
}

var lineageGraph = store.Derivation[rules.Graph]{From: []store.Part{store.LiveOf(rules.KindPipeline), store.LiveOf(rules.KindContract)}, Kept: 1}

// Of returns what some tables are built from and what is built from them, with how each stands.
func (l *Lineage) Of(ctx context.Context, caller rules.Caller, tables ...rules.TableName) (rules.Lineage, error) {
	graph, err := lineageGraph.Get(ctx, l.state, nil, func() (rules.Graph, error) {
		links, err := l.links(ctx)
		return rules.GraphOf(links), err
	})
	lineage := graph.Lineage(tables, func(scope rules.Scope) bool { return caller.Can(rules.MayView, scope) })
	if err != nil || len(lineage.Links) == 0 {
		return lineage, err
	}
	shown := lists.Map(slices.Concat(tables, lineage.Upstream, lineage.Downstream), rules.TableName.Key)
	standings, err := l.state.BriefsOn(ctx, caller.Scopes(rules.MaySeeRuns), slices.Compact(slices.Sorted(slices.Values(shown))))
	lineage.Quality = map[string]rules.TableScore{}
	for _, table := range rules.InsightsOf(standings, nil, nil).Tables {
		lineage.Quality[table.Table.Key()] = *table
	}
	return lineage, err
}

func (l *Lineage) links(ctx context.Context) (links []rules.Link, err error) {
	var live []rules.Document
	for _, query := range []store.DocumentQuery{
		{Kind: rules.KindPipeline},
		{Kind: rules.KindContract, DocumentFilter: rules.DocumentFilter{Label: registry.LabelFormat + "=" + string(contract.DBT)}},
	} {
		query.Scopes, query.Status = []rules.Scope{everywhere}, rules.StatusLive
		page, err := l.state.Documents(ctx, query)
		live = append(live, page.Items...)
		if err != nil {
			return nil, err
		}
	}
	models := map[string]rules.TableName{}
	for _, d := range live {
		models[strings.ToLower(l.declaration(d).location)] = d.Approved.Table
	}
	for _, d := range live {
		declared, by := l.declaration(d), rules.Builder{Kind: d.Kind, ID: d.ID, Title: d.Approved.Title, Home: d.Approved.Tables.Home()}
		for _, link := range declared.links {
			links = append(links, rules.Link{From: link.From, To: link.To, By: by})
		}
		for _, name := range declared.dependsOn {
			from, isModel := models[strings.ToLower(name)]
			if !isModel {
				from = beside(name, declared.location, d.Approved.Table)
			}
			if !from.IsZero() && !from.Is(d.Approved.Table) {
				links = append(links, rules.Link{From: from, To: d.Approved.Table, By: by})
			}
		}
	}
	return links, nil
}

func (l *Lineage) declaration(d rules.Document) declaration {
	declared, ok := l.declared.Get(d.Approved.ID)
	if ok {
		return declared
	} else if d.Kind == rules.KindPipeline {
		declared.links = l.pipelines.Read(d.Approved).Links()
	} else if read := l.contracts.Read(d.Approved); read.Model != nil && len(read.Tables) > 0 {
		declared.location, declared.dependsOn = read.Tables[0].Location, read.Model.DependsOn
	}
	l.declared.Add(d.Approved.ID, declared)
	return declared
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
