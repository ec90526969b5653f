package dbt

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// node is the part of a manifest's node, source or exposure that contracts need.
type node struct {
	ResourceType  string       `json:"resource_type"`
	Name          string       `json:"name"`
	Database      string       `json:"database"`
	Schema        string       `json:"schema"`
	Alias         string       `json:"alias"`
	Identifier    string       `json:"identifier"`
	SourceName    string       `json:"source_name"`
	Description   string       `json:"description"`
	Deprecation   string       `json:"deprecation_date"`
	Version       lazy         `json:"version"`
	LatestVersion lazy         `json:"latest_version"`
	Tags          []string     `json:"tags"`
	Meta          lazy         `json:"meta"`
	Contract      lazy         `json:"contract"`
	Columns       lazy         `json:"columns"`
	Constraints   []Constraint `json:"constraints"`
	Owner         lazy         `json:"owner"`
	Config        struct {
		TestConfig
		Materialized string `json:"materialized"`
		Contract     lazy   `json:"contract"`
		Meta         lazy   `json:"meta"`
	} `json:"config"`
	DependsOn struct {
		Nodes []string `json:"nodes"`
	} `json:"depends_on"`
	AttachedNode string `json:"attached_node"`
	ColumnName   string `json:"column_name"`
	RawCode      string `json:"raw_code"`
	CompiledCode string `json:"compiled_code"`
	TestMetadata struct {
		Name      string `json:"name"`
		Namespace string `json:"namespace"`
		Kwargs    lazy   `json:"kwargs"`
	} `json:"test_metadata"`
}

// lazy is JSON that is read only if it is wanted.
type lazy struct{ json.RawMessage }

func (l lazy) value() (value rules.Value) {
	if len(l.RawMessage) > 0 && string(l.RawMessage) != "{}" {
		_ = value.UnmarshalJSON(l.RawMessage) // what nests too deep to be read says nothing that we need
	}
	return value
}

type manifestColumn struct {
	Name        string       `json:"name"`
	DataType    string       `json:"data_type"`
	Description string       `json:"description"`
	Constraints []Constraint `json:"constraints"`
	Tags        []string     `json:"tags"`
	Meta        lazy         `json:"meta"`
}

// taggedTest is a test that waits for its model, which may come later in the file.
type taggedTest struct {
	Test
	compiled string
	// owners holds the node that it is declared on or, for a singular test, all that it reads.
	owners []string
}

type manifestReader struct {
	Options
	packer
	project   Project
	adapter   string
	byID      map[string]*Model
	locations map[string]string
	tables    catalogue
	tests     []taggedTest
	// exposed lists, by a node's id, the owners of the exposures that depend on it.
	exposed map[string][]string
}

// ErrNoNodes is the error for other JSON, such as dbt's run_results.json.
var ErrNoNodes = rules.Errorf(rules.ErrInvalid, "this JSON has no nodes, so it is not a dbt manifest")

// ReadManifest reads a manifest.json as a stream, and keeps only what contracts and lineage need.
func ReadManifest(file io.Reader, options Options) (Project, error) {
	options.TestTag = cmp.Or(options.TestTag, DefaultTestTag)
	r := manifestReader{Options: options, byID: map[string]*Model{}, locations: map[string]string{}, tables: catalogue{}, exposed: map[string][]string{}}
	decoder, hasNodes := newDecoder(file), false
	err := eachMember(decoder, func(section string) error {
		switch section {
		case "metadata":
			return r.metadata(decoder)
		case "nodes", "sources", "exposures":
			hasNodes = hasNodes || section == "nodes"
			return eachMember(decoder, func(id string) error { return r.node(decoder, id) })
		}
		return eachMember(decoder, func(string) error { return decoder.Decode(&ignored{}) })
	})
	if _, isOurs := errors.AsType[*rules.Error](err); isOurs {
		return Project{}, err
	} else if err != nil {
		return Project{}, rules.Errorf(rules.ErrInvalid, "this is not a whole dbt manifest: near byte %d: %v", decoder.InputOffset(), err)
	} else if !hasNodes {
		return Project{}, ErrNoNodes
	}
	r.link()
	return r.project, nil
}

type ignored struct{}

func (ignored) UnmarshalJSON([]byte) error { return nil }

// eachMember calls visit at the value of each key of the next object, or at each item of a list.
func eachMember(decoder *json.Decoder, visit func(key string) error) error {
	opening, err := decoder.Token()
	if _, nests := opening.(json.Delim); err != nil || !nests {
		return err
	}
	for decoder.More() {
		var key json.Token
		if opening == json.Delim('{') {
			if key, err = decoder.Token(); err != nil {
				return err
			}
		}
		name, _ := key.(string)
		if err := visit(name); err != nil {
			return err
		}
	}
	_, err = decoder.Token()
	return err
}

// decode is lenient: a field of an unexpected type is left empty.
func decode(decoder *json.Decoder, into any) error {
	err := decoder.Decode(into)
	if _, misfit := errors.AsType[*json.UnmarshalTypeError](err); misfit {
		return nil
	}
	return err
}

func (r *manifestReader) metadata(decoder *json.Decoder) error {
	var metadata struct {
		Project string `json:"project_name"`
		Adapter string `json:"adapter_type"`
	}
	err := decode(decoder, &metadata)
	r.project.Name, r.adapter = metadata.Project, metadata.Adapter
	return err
}

func (r *manifestReader) node(decoder *json.Decoder, id string) error {
	var n node
	if err := decode(decoder, &n); err != nil {
		return err
	}
	location := rules.JoinName(slices.DeleteFunc([]string{n.Database, n.Schema, cmp.Or(n.Alias, n.Identifier, n.Name)}, func(part string) bool { return part == "" })...)
	switch n.ResourceType {
	case "model":
		return r.model(id, n, location)
	case "test":
		r.test(id, n)
	case "source":
		r.locations[id], r.tables[n.SourceName+"/"+n.Name] = location, location
	case "seed", "snapshot":
		r.locations[id], r.tables[n.Name] = location, location
	case "exposure":
		for _, upstream := range n.DependsOn.Nodes {
			r.exposed[upstream] = append(r.exposed[upstream], cmp.Or(n.Owner.value().Get("email").Text, n.Name))
		}
	}
	return nil
}

func (r *manifestReader) model(id string, n node, location string) error {
	m := &Model{ID: id, Name: cmp.Or(n.Name, id), Version: n.Version.value().Text, Tags: n.Tags, DependsOn: n.DependsOn.Nodes}
	if n.Config.Materialized != "ephemeral" {
		m.Location = location
	}
	setting, meta := n.Contract.value(), n.Config.Meta.value()
	m.Checksum = setting.Get("checksum").Text
	if !setting.Get("enforced").IsTrue() {
		setting = n.Config.Contract.value()
	}
	if len(meta.Fields) == 0 {
		meta = n.Meta.value()
	}
	m.configure(setting, meta, r.Options)
	r.project.Models, r.byID[id], r.locations[id] = append(r.project.Models, m), m, m.Location
	r.tables.add(m, n.LatestVersion.value().Text)
	if !m.HasContract() {
		return nil
	}
	m.Description, m.Deprecation = n.Description, n.Deprecation
	var declared declaration
	columns := json.NewDecoder(bytes.NewReader(n.Columns.RawMessage))
	err := eachMember(columns, func(name string) error {
		var column manifestColumn
		err := decode(columns, &column)
		name = unquoted(cmp.Or(column.Name, name))
		declared.Columns = append(declared.Columns, Column{name, column.DataType, column.Description, piiOf(column.Meta.value(), column.Tags)})
		for _, constraint := range column.Constraints {
			constraint.Columns = []string{name}
			declared.Constraints = append(declared.Constraints, constraint)
		}
		return err
	})
	if err != nil && !errors.Is(err, io.EOF) { // which is a model with no columns
		return err
	}
	declared.Constraints, m.tables = append(declared.Constraints, n.Constraints...), r.tables
	m.packed, err = r.pack(declared)
	return err
}

func (r *manifestReader) test(id string, n node) {
	if !slices.Contains(n.Tags, r.TestTag) {
		return
	}
	test := taggedTest{Test: Test{Name: cmp.Or(n.Name, id), Column: n.ColumnName, TestConfig: n.Config.withoutDefaults()}, owners: n.DependsOn.Nodes}
	if metadata := n.TestMetadata; metadata.Name == "" {
		test.SQL, test.compiled = n.RawCode, n.CompiledCode
	} else {
		arguments := metadata.Kwargs.value()
		test.Kind = strings.TrimPrefix(metadata.Namespace+"."+metadata.Name, ".")
		test.Column, test.Arguments = cmp.Or(test.Column, arguments.Get("column_name").Text), arguments.Without("model").Without("column_name")
		if n.AttachedNode != "" {
			test.owners = []string{n.AttachedNode}
		} else if strings.Contains(arguments.Get("model").Text, "source(") {
			return
		} else { // Before dbt 1.5. A relationship's parent comes first.
			test.owners = test.owners[max(0, len(test.owners)-1):]
		}
	}
	r.tests = append(r.tests, test)
}

// link gives each model its tests and its dependencies, once every node is known.
func (r *manifestReader) link() {
	for _, test := range r.tests {
		// A test that reads several models belongs to the first that has a contract.
		if i := slices.IndexFunc(test.owners, func(id string) bool { return r.byID[id] != nil && r.byID[id].HasContract() }); i >= 0 {
			m := r.byID[test.owners[i]]
			if hasJinja(r.tables.render(test.SQL, m)) && test.compiled != "" {
				test.SQL = test.compiled
			}
			m.Tests = append(m.Tests, test.Test)
		}
	}
	upstream := make([][]string, len(r.project.Models))
	for i, m := range r.project.Models {
		upstream[i] = r.tablesBehind(m.DependsOn, map[string]bool{})
	}
	for i, m := range r.project.Models {
		m.Adapter, m.DependsOn = r.adapter, upstream[i]
		m.Consumers = lists.Set(append(m.Consumers, r.exposed[m.ID]...))
		slices.SortStableFunc(m.Tests, func(a, b Test) int { return strings.Compare(a.Name, b.Name) })
		r.tables.resolveTests(m)
	}
	slices.SortFunc(r.project.Models, func(a, b *Model) int { return strings.Compare(a.ID, b.ID) })
}

// tablesBehind looks through ephemeral models, which have no table.
func (r *manifestReader) tablesBehind(ids []string, seen map[string]bool) (tables []string) {
	for _, id := range ids {
		if seen[id] {
			continue
		}
		seen[id] = true
		if r.locations[id] != "" {
			tables = append(tables, r.locations[id])
		} else if m := r.byID[id]; m != nil {
			tables = append(tables, r.tablesBehind(m.DependsOn, seen)...)
		}
	}
	return tables
}
