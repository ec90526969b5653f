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
		if p.IsLegacy = true; len(p.Migrated) > 0 {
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
	maps.DeleteFunc(d.Files, func(name, _ string) bool { return IsFlowGroupFile(name) || strings.HasPrefix(name, TemplateFolder+"/") })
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
		if words = append(words, n.Name, n.Table()); n.Role == Target && !p.TableOf(n).IsZero() {
			content.Tables = content.Tables.With(p.TableOf(n))
			content.Labels = append(content.Labels, rules.Label{Key: "table", Value: p.TableOf(n).Key()})
		}
	}
	if home := rules.SplitName(p.Schema); len(content.Tables) == 0 {
		content.Table = rules.TableName{Catalog: home[0], Schema: home[1], Table: p.ID}
		content.Tables = rules.NamedTables{content.Table}
	}
	content.Table, content.Words = content.Tables[0], strings.Join(words, " ")
	return content, nil
}

func qualified(config rules.Value) string {
	return strings.TrimPrefix(config.Get("database").Text+"."+config.Get("table").Text, ".")
}

// TableOf is the studio's table that a target writes or a delta source reads, or the zero name.
func (p Pipeline) TableOf(n *Node) rules.TableName {
	if n.Type != "delta" {
		return rules.TableName{}
	} else if n.Role == Source && n.Database() == "" && len(n.Upstream) > 0 {
		n = n.Upstream[0]
	}
	return p.locate(qualified(n.Config))
}

// writtenTables lists the tables that a node itself names, as they are written.
func (n *Node) writtenTables() (names []string) {
	if n.Type == "delta" {
		return []string{qualified(n.Config)}
	}
	names = lists.Map(n.Config.Get("sources").Items, qualified)
	return slices.DeleteFunc(append(names, namesIn(readName, n.sql)...), func(name string) bool {
		return !strings.Contains(name, ".") || strings.HasPrefix(strings.ToLower(name), "live.")
	})
}

// snapshotTable is what a historical snapshot reads, or "".
func (n *Node) snapshotTable() string {
	return qualified(n.Config.Get("cdc_snapshot_settings").Get("source"))
}

// Links says which tables each target's is built from.
func (p Pipeline) Links() (links []rules.Link) {
	for _, target := range p.inRole(Target) {
		var read rules.NamedTables
		if name := target.snapshotTable(); name != "" {
			read = read.With(p.locate(name))
		}
		behind, seen := slices.Clone(target.Upstream), map[*Node]bool{}
		for i := 0; i < len(behind); i++ {
			if n := behind[i]; n.Type == "delta" {
				read = read.With(p.TableOf(n))
			} else if !seen[n] {
				read, behind, seen[n] = read.With(lists.Map(n.writtenTables(), p.locate)...), append(behind, n.Upstream...), true
			}
		}
		for _, from := range read {
			if to := p.TableOf(target); !from.IsZero() && !to.IsZero() && !from.Is(to) {
				links = append(links, rules.Link{From: from, To: to})
			}
		}
	}
	return links
}

// TokenNames lists the tokens that the studio needs values for, to find tables and try expectations.
func (p Pipeline) TokenNames() []string {
	names := slices.Collect(maps.Keys(p.Tokens))
	for _, n := range p.Nodes {
		texts := append(n.writtenTables(), n.snapshotTable())
		expectations, _ := n.Expectations(p.Files)
		for _, e := range expectations {
			texts = append(texts, notCode.ReplaceAllString(e.Constraint, ""))
		}
		for _, token := range placeholder.FindAllString(strings.Join(texts, " "), -1) {
			if token[0] != '$' {
				names = append(names, strings.Trim(token, "{}"))
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// MissingFiles lists the files that the spec names and the dataflow lacks.
func (p Pipeline) MissingFiles() (missing []string) {
	for _, n := range p.Nodes {
		for _, name := range []string{n.SQLFile(), n.ExpectationsPath()} {
			if _, found := p.Files[name]; name != "" && !found && len(p.Files.List(name)) == 0 && !slices.Contains(missing, name) {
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
