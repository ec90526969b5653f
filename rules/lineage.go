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

// LineageOf follows links both ways from some tables, as far as tables are visible.
func LineageOf(links []Link, tables []TableName, visible func(TableName) bool) (lineage Lineage) {
	tables = slices.DeleteFunc(slices.Clone(tables), func(table TableName) bool { return !visible(table) })
	follow := func(ends func(Link) (near, far TableName)) []TableName {
		next, seen := map[string][]Link{}, map[string]bool{}
		for _, link := range links {
			near, _ := ends(link)
			next[near.Key()] = append(next[near.Key()], link)
		}
		reached := slices.Clone(tables)
		for _, table := range tables {
			seen[table.Key()] = true
		}
		for i := 0; i < len(reached); i++ {
			for _, link := range next[reached[i].Key()] {
				_, far := ends(link)
				if !visible(far) {
					lineage.Partial = true
					continue
				}
				if lineage.Links = append(lineage.Links, link); !seen[far.Key()] {
					reached, seen[far.Key()] = append(reached, far), true
				}
			}
		}
		return reached[len(tables):]
	}
	lineage.Upstream = follow(func(l Link) (near, far TableName) { return l.To, l.From })
	lineage.Downstream = follow(func(l Link) (near, far TableName) { return l.From, l.To })
	return lineage
}
