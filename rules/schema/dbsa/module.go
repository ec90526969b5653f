// Package dbsa reads the Python files in which the dbsa library declares tables. It never runs them.
package dbsa

import (
	"path"
	"slices"
	"strings"

	"dqstudio/rules/schema"
)

// Source is a file's text. Path has forward slashes.
type Source struct{ Path, Text string }

// Read returns what each file declares, in their order. They may import from each other.
func Read(sources []Source) []schema.Module {
	p := &project{byName: map[string][]*module{}}
	modules := make([]*module, len(sources))
	for i, source := range sources {
		modules[i] = &module{project: p, source: source, names: map[string]value{}, declared: map[string]schema.Table{}}
		name := path.Base(modules[i].importPath())
		p.byName[name] = append(p.byName[name], modules[i])
	}
	read := make([]schema.Module, len(sources))
	for i, m := range modules {
		m.read()
		read[i] = m.result
	}
	return read
}

// project is the files that are read together.
type project struct {
	byName map[string][]*module
	// columns counts those made so far, and work what expression.spend was given.
	columns, work int
}

// load reads the supplied file that a dotted name means, or returns nil. Of several with its last
// part for a name, the one whose path ends in all of it is meant, or else the importer's neighbour.
func (p *project) load(dotted string, importer *module) *module {
	name := symbol(dotted)
	candidates := p.byName[name.last()]
	if len(candidates) == 0 || name == "dbsa" || name.own() != "" {
		return nil
	}
	fit := func(m *module) (points int) {
		if strings.HasSuffix("/"+m.importPath(), "/"+strings.ReplaceAll(dotted, ".", "/")) {
			points += 2
		}
		if path.Dir(m.source.Path) == path.Dir(importer.source.Path) {
			points++
		}
		return points
	}
	found := slices.MaxFunc(candidates, func(a, b *module) int { return fit(a) - fit(b) })
	if found == importer {
		return nil
	}
	found.read()
	return found
}

type module struct {
	project *project
	source  Source
	started bool
	names   map[string]value
	// importsAll is set by "from dbsa import *".
	importsAll bool
	// declared holds the tables by their classes, since a later class replaces one of its name.
	declared map[string]schema.Table
	result   schema.Module
}

func (m *module) importPath() string {
	return strings.TrimSuffix(strings.TrimSuffix(m.source.Path, path.Ext(m.source.Path)), "/__init__")
}

func (m *module) read() {
	if m.started {
		return
	}
	m.started = true
	block := nest(lex(m.source.Text))
	m.result.Comment = m.docstring(block)
	for _, s := range block {
		m.statement(s)
	}
	for _, t := range m.declared {
		m.result.Tables = append(m.result.Tables, t)
	}
	slices.SortFunc(m.result.Tables, func(a, b schema.Table) int { return a.Line - b.Line })
}
