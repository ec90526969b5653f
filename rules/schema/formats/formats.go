// Package formats reads table schemas from files of either kind: dbsa's Python, or YAML.
package formats

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/dqx"
	"dqstudio/rules/schema"
	"dqstudio/rules/schema/dbsa"
)

// File is a file's name and content.
type File struct {
	Path string
	Data []byte
}

var (
	yamlEndings = []string{".yml", ".yaml", ".json"}
	pythonLine  = regexp.MustCompile(`(?m)^(import|from|class) \w`)
)

// HasEnding reports whether a file's name says that it may hold schemas.
func HasEnding(name string) bool {
	return slices.Contains([]string{".py", ".yml", ".yaml"}, strings.ToLower(path.Ext(name)))
}

// Read returns what each file declares, in their order. Python files may import from each other.
// Whatever cannot be read is in a module's Problems.
func Read(files []File) []schema.Module {
	modules := make([]schema.Module, len(files))
	var sources []dbsa.Source
	var places []int
	for i, file := range files {
		ending := strings.ToLower(path.Ext(file.Path))
		switch text, err := dqx.Decode(file.Data); {
		case err != nil:
			modules[i].Problems = rules.ProblemsOf(err)
		case ending == ".py" || !slices.Contains(yamlEndings, ending) && pythonLine.Match(text):
			sources, places = append(sources, dbsa.Source{Path: filepath.ToSlash(file.Path), Text: string(text)}), append(places, i)
		default:
			modules[i] = readYAML(text)
		}
	}
	for i, module := range dbsa.Read(sources) {
		modules[places[i]] = module
	}
	for i, file := range files {
		modules[i].Path, modules[i].Name = file.Path, strings.TrimSuffix(filepath.Base(file.Path), filepath.Ext(file.Path))
	}
	return modules
}

// readYAML takes a table from each document, or from each item of one that is a list.
func readYAML(text []byte) (module schema.Module) {
	documents, err := dqx.ParseDocuments(text)
	module.Problems = rules.ProblemsOf(err)
	for _, document := range documents {
		if document.Kind != rules.ListValue {
			document = rules.List(document)
		}
		for _, item := range document.Items {
			t, problems := schema.FromValue(item)
			module.Problems = append(module.Problems, problems...)
			if problems.Err() == nil {
				module.Tables = append(module.Tables, t)
			} else if t.Name != "" {
				module.Unread = append(module.Unread, t.Name)
			}
		}
	}
	return module
}
