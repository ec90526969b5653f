// Package formats recognises a contract's format from its content, and converts between formats.
package formats

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/charset"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/dbt"
	"dqstudio/rules/contract/observakit"
	"dqstudio/rules/contract/odcs"
	"dqstudio/rules/dqx"
)

// Limits on a file, set far above real use.
const (
	MaxDocumentBytes = 8 << 20
	MaxManifestBytes = 1 << 30
	// MaxTables bounds a contract and MaxClauses each of its tables, since these are searched for one another.
	MaxTables  = 1000
	MaxClauses = 50_000
)

// Unnamed is the name of a file that has none.
const Unnamed = "contract.yml"

// ErrNoContract is the error for a document that is well formed, and is something else.
var ErrNoContract = rules.Errorf(rules.ErrInvalid, "this is not a data contract: ObservaKit's start with contract:, ODCS's have kind: DataContract, and dbt's are in a manifest.json or under models: in a schema.yml")

// Options supply what a file leaves out.
type Options struct {
	DBT dbt.Options
	// FreshnessColumn gives, for an ObservaKit contract's table, the column that says how fresh it is.
	FreshnessColumn func(table string) string
}

// File is the contracts that one file holds.
type File struct {
	Format  contract.Format
	Entries []Entry
	// Project is set for dbt, and lists the models without a contract too.
	Project *dbt.Project
	// Problems are those that belong to no one contract.
	Problems rules.Problems
}

// Entry is one contract of a file. A manifest holds thousands, so each is built when it is wanted.
type Entry struct {
	ID string
	// Names are what it can be selected by: its id, its name, its tables, and tag:NAME.
	Names    []string
	Contract func() contract.Contract
	// Text is the contract alone, as a file of its own.
	Text func() string
}

// Read reads a file of any format. An error means that nothing could be made of it.
func Read(filename string, file io.Reader, options Options) (File, error) {
	file = charset.NewReader(&boundedReader{file, MaxManifestBytes}, charset.UTF8)
	start, err := io.ReadAll(io.LimitReader(file, MaxDocumentBytes+1))
	if err != nil {
		return File{}, err
	}
	isJSON, isLarge := bytes.HasPrefix(bytes.TrimSpace(start), []byte("{")), len(start) > MaxDocumentBytes
	if isJSON && (isLarge || bytes.Contains(start, []byte(`"dbt_schema_version"`))) {
		return ofManifest(io.MultiReader(bytes.NewReader(start), file), options)
	} else if isLarge {
		return File{}, rules.Errorf(rules.ErrTooLarge, "a contract may hold at most %d MiB", MaxDocumentBytes>>20)
	}
	text, err := dqx.Decode(start)
	if err != nil {
		return File{}, err
	}
	documents, err := parse(text, isJSON)
	switch {
	case err != nil:
		return File{}, err
	case len(documents) == 0:
		return File{}, rules.Errorf(rules.ErrInvalid, "the file is empty")
	case dbt.IsSchema(documents[0]) && !odcs.Is(documents[0]) && !observakit.Is(documents[0]):
		if len(documents) > 1 {
			return File{}, rules.Problems{{Line: documents[1].Line, Message: `"---" starts a second document, and a dbt file holds only one`}}.Err()
		}
		return ofProject(dbt.ReadSchema(documents[0], options.DBT)).remarking(text), nil
	case isJSON && documents[0].Get("nodes").Kind == rules.MapValue:
		return ofManifest(bytes.NewReader(text), options)
	}
	read, err := ofDocuments(filename, string(text), documents, options)
	return read.remarking(text), err
}

func (f File) remarking(text []byte) File {
	f.Problems = slices.Concat(f.Problems, dqx.Remarks(text))
	return f
}

// parse reads JSON as such, since YAML refuses its tabs. YAML in braces is still YAML.
func parse(text []byte, isJSON bool) ([]rules.Value, error) {
	if !isJSON {
		return dqx.ParseDocuments(text)
	}
	document, jsonErr := rules.ParseJSON(text)
	if jsonErr == nil {
		return []rules.Value{document}, nil
	} else if errors.Is(jsonErr, rules.ErrTooLarge) {
		return nil, jsonErr
	}
	if documents, err := dqx.ParseDocuments(text); err == nil {
		return documents, nil
	}
	return nil, jsonErr
}

type boundedReader struct {
	io.Reader
	left int64
}

func (b *boundedReader) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	if b.left -= int64(n); b.left < 0 {
		return 0, rules.Errorf(rules.ErrTooLarge, "a manifest may hold at most %d MiB", MaxManifestBytes>>20)
	}
	return n, err
}

func ofDocuments(filename, text string, documents []rules.Value, options Options) (file File, err error) {
	for _, document := range documents {
		var c contract.Contract
		switch {
		case len(document.Get("schema").Items) > MaxTables:
			return file, rules.Errorf(rules.ErrTooLarge, "a contract may have at most %d tables", MaxTables)
		case odcs.Is(document):
			c = odcs.Read(document)
		case observakit.Is(document):
			c = observakit.Read(document, observakit.Options{Filename: path.Base(cmp.Or(filename, Unnamed)), FreshnessColumn: options.FreshnessColumn})
		case document.Get("dataContractSpecification").IsSet():
			return file, rules.Errorf(rules.ErrInvalid, "this is the older Data Contract Specification: convert it with datacontract export odcs")
		default:
			return file, ErrNoContract
		}
		entry := Entry{ID: c.ID, Names: []string{c.ID, c.Name}, Contract: func() contract.Contract { return c }, Text: func() string { return text }}
		if len(documents) > 1 {
			entry.Text = func() string { return dqx.DocumentYAML(document) }
		}
		for _, table := range c.Tables {
			if len(table.Clauses) > MaxClauses {
				return file, rules.Errorf(rules.ErrTooLarge, "a contract may have at most %d clauses on one table", MaxClauses)
			}
			entry.Names = append(entry.Names, table.Name, table.Location)
		}
		file.Format, file.Entries = c.Format, append(file.Entries, entry)
	}
	return file, nil
}

func ofManifest(file io.Reader, options Options) (File, error) {
	project, err := dbt.ReadManifest(file, options.DBT)
	if errors.Is(err, dbt.ErrNoNodes) {
		err = ErrNoContract
	}
	return ofProject(project), err
}

func ofProject(project dbt.Project) File {
	file := File{Format: contract.DBT, Project: &project, Problems: project.Problems}
	for _, m := range project.Models {
		if !m.HasContract() {
			continue
		}
		location := rules.SplitName(m.Location)
		names := []string{m.ID, m.Name, m.Title(), m.Location, location[len(location)-1]}
		for _, tag := range m.Tags {
			names = append(names, "tag:"+tag)
		}
		file.Entries = append(file.Entries, Entry{m.ID, names, m.Contract, m.Document})
	}
	return file
}

// ModelsWithout lists the dbt models that have no contract.
func (f File) ModelsWithout() (titles []string) {
	if f.Project == nil {
		return nil
	}
	for _, model := range f.Project.Models {
		if !model.HasContract() {
			titles = append(titles, model.Title())
		}
	}
	return titles
}

// ReadOne reads a text that is to hold exactly one contract.
func ReadOne(filename, text string, options Options) (contract.Contract, error) {
	file, err := Read(filename, strings.NewReader(text), options)
	if err != nil {
		return contract.Contract{}, err
	} else if len(file.Entries) != 1 {
		return contract.Contract{}, cmp.Or(file.Problems.Err(), rules.Errorf(rules.ErrInvalid, "the text must hold one contract, and it holds %d", len(file.Entries)))
	}
	c := file.Entries[0].Contract()
	c.Problems = slices.Concat(file.Problems, c.Problems)
	return c, nil
}

// Matches reports whether any of some names matches a pattern, in which * is any text.
func Matches(pattern string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		matched, err := path.Match(strings.ToLower(pattern), strings.ToLower(name))
		return matched || errors.Is(err, path.ErrBadPattern) && strings.EqualFold(pattern, name) || pattern == name
	})
}

// Select is Matching, and refuses a pattern that matches nothing.
func (f File) Select(patterns []string) (File, error) {
	for _, pattern := range patterns {
		if !slices.ContainsFunc(f.Entries, func(e Entry) bool { return Matches(pattern, e.Names...) }) {
			return f, rules.Errorf(rules.ErrInvalid, "no contract, table or model with a contract is called %s", pattern)
		}
	}
	return f.Matching(patterns), nil
}

// Matching keeps the entries that match a pattern, or all if there are no patterns. Where a pattern
// names only some of the tables of a contract, the others are left out.
func (f File) Matching(patterns []string) File {
	if len(patterns) == 0 {
		return f
	}
	anyMatches := func(names ...string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool { return Matches(pattern, names...) })
	}
	f.Entries = slices.DeleteFunc(slices.Clone(f.Entries), func(e Entry) bool { return !anyMatches(e.Names...) })
	for i, entry := range f.Entries {
		f.Entries[i].Contract = func() contract.Contract {
			c := entry.Contract()
			picked := slices.DeleteFunc(slices.Clone(c.Tables), func(t contract.Table) bool { return !anyMatches(t.Name, t.Location) })
			if len(picked) > 0 && !anyMatches(c.ID) {
				c.Tables = picked
			}
			return c
		}
	}
	return f
}
