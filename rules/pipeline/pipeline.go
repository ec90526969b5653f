package pipeline

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// Pipeline is a dataflow that has been read. Spec is empty if its file cannot be parsed.
type Pipeline struct {
	Dataflow
	*Spec
	Report Report
	// Migrated holds the nodespecs that a legacy spec becomes. Spec is then the first of them.
	Migrated []rules.Value
	IsLegacy bool
	// merged lists the files of flow groups that those hold.
	merged []string
}

// Open reads a dataflow as far as it can be.
func Open(d Dataflow) Pipeline {
	p := Pipeline{Dataflow: d, Spec: &Spec{}}
	document, err := Parse(d.SpecFile(), d.Files[d.SpecFile()])
	switch {
	case err != nil:
		p.Report = Unreadable(err)
	case IsLegacy(document):
		p.Migrated, p.Report = Migration{Folder: d.Files}.Migrate(document)
		p.IsLegacy, p.merged = true, FlowGroupFiles(document, d.Files)
		if len(p.Migrated) > 0 {
			p.Spec, _ = Read(p.Migrated[0], d.Files)
		}
	default:
		p.Spec, p.Report = Read(document, d.Files)
	}
	return p
}

// WithMigrated replaces a legacy spec by one of its nodespecs, which holds its flow groups too.
func (p Pipeline) WithMigrated(index int) (Dataflow, error) {
	if index < 0 || index >= len(p.Migrated) {
		return p.Dataflow, cmp.Or(p.Report.Err(), rules.Errorf(rules.ErrInvalid, "The spec needs no migration."))
	}
	d := p.Dataflow
	d.Files = maps.Clone(d.Files)
	maps.DeleteFunc(d.Files, func(name, _ string) bool {
		return slices.Contains(p.merged, name) || strings.HasPrefix(name, TemplateFolder+"/")
	})
	d.Files[d.SpecFile()] = string(Format(d.SpecFile(), p.Migrated[index]))
	return d, nil
}

// Content is the pipeline as a version. Its tables are those that it writes.
func (p Pipeline) Content() (rules.Content, error) {
	content := rules.Content{Body: p.Body(), Facets: rules.Facets{Title: p.ID}}
	if err := cmp.Or(p.CheckFiles(), p.checkSettings()); err != nil {
		return content, err
	} else if p.IsLegacy {
		return content, rules.Errorf(rules.ErrInvalid, "This is a legacy spec. Migrate it to a nodespec first.")
	} else if err := p.Report.Err(); err != nil {
		return content, err
	}
	words := []string{p.ID, p.Group}
	for _, n := range p.Nodes {
		words, content.Tables = append(words, n.Name, n.Table()), content.Tables.With(p.locateAll(n.written())...)
	}
	content.Labels = lists.Map(content.Tables, func(table rules.TableName) rules.Label { return rules.Label{Key: "table", Value: table.Key()} })
	if home := rules.SplitName(p.Schema); len(content.Tables) == 0 {
		content.Table = rules.TableName{Catalog: home[0], Schema: home[1], Table: p.ID}
		content.Tables = rules.NamedTables{content.Table}
	}
	content.Table, content.Words = content.Tables[0], strings.Join(words, " ")
	return content, nil
}

// MissingFiles lists the files that the spec names and the dataflow lacks.
func (p Pipeline) MissingFiles() (missing []string) {
	for _, n := range p.Nodes {
		for _, name := range n.Files() {
			if _, found := p.Files[name]; !found && len(p.Files.List(name)) == 0 && !slices.Contains(missing, name) {
				missing = append(missing, name)
			}
		}
	}
	return missing
}

// Target finds a target by its node's name.
func (p Pipeline) Target(name string) (*Node, error) {
	if n := p.Node(name); n != nil && n.Role == Target {
		return n, nil
	}
	return nil, rules.Errorf(rules.ErrNotFound, "The pipeline has no target called %s.", name)
}

// Enabled returns a target's expectations that are switched on, with the tokens filled in.
func (p Pipeline) Enabled(target *Node) []Expectation {
	all, _ := target.Expectations(p.Files)
	for i := range all {
		all[i].Constraint = p.fill(all[i].Constraint)
	}
	return Enabled(all)
}
