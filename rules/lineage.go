package rules

import "slices"

// Link says that one table is built from another.
type Link struct {
	From, To TableName
	// By is the pipeline or dbt model that builds it.
	By Builder
}

// Builder names a document. It has only its Kind for someone who may not see that.
type Builder struct {
	Kind      Kind
	ID, Title string
	Home      Scope
}

// Lineage is what some tables are built from and what is built from them, each nearest first.
type Lineage struct {
	Upstream, Downstream []TableName
	Links                []Link
	// Partial is set where links lead on to tables that are not to be seen.
	Partial bool
	// Quality holds the tables that have been run, by their keys.
	Quality map[string]TableScore
}

// Edge is a link with the keys of the tables at its ends.
type Edge struct {
	Link
	from, to string
}

// EdgeOf makes one.
func EdgeOf(from, to TableName, by Builder) *Edge {
	return &Edge{Link{from, to, by}, from.Key(), to.Key()}
}

// Graph holds edges by the keys at their ends.
type Graph struct{ into, outOf map[string][]*Edge }

// GraphOf indexes edges.
func GraphOf(edges []*Edge) Graph {
	g := Graph{make(map[string][]*Edge, len(edges)), make(map[string][]*Edge, len(edges))}
	for _, edge := range edges {
		g.into[edge.to], g.outOf[edge.from] = append(g.into[edge.to], edge), append(g.outOf[edge.from], edge)
	}
	return g
}

// Lineage follows links both ways from some tables, as far as their schemas are visible.
func (g Graph) Lineage(tables []TableName, visible func(Scope) bool) (lineage Lineage) {
	tables = slices.DeleteFunc(slices.Clone(tables), func(table TableName) bool { return !visible(table.Scope()) })
	follow := func(next map[string][]*Edge, farEnd func(Link) TableName) []TableName {
		reached, seen := slices.Clone(tables), map[string]bool{}
		for _, table := range tables {
			seen[table.Key()] = true
		}
		for i := 0; i < len(reached); i++ {
			for _, edge := range next[reached[i].Key()] {
				link := edge.Link
				far := farEnd(link)
				if !visible(far.Scope()) {
					lineage.Partial = true
					continue
				} else if !visible(link.By.Home) {
					link.By = Builder{Kind: link.By.Kind}
				}
				lineage.Links = append(lineage.Links, link)
				if !seen[far.Key()] {
					reached, seen[far.Key()] = append(reached, far), true
				}
			}
		}
		return reached[len(tables):]
	}
	lineage.Upstream = follow(g.into, func(l Link) TableName { return l.From })
	lineage.Downstream = follow(g.outOf, func(l Link) TableName { return l.To })
	return lineage
}
