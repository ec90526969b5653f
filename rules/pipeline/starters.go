package pipeline

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed starters
var starterFiles embed.FS

// Starter is a template to begin a pipeline from.
type Starter struct{ Name, Title string }

// Starters lists the templates.
var Starters = []Starter{
	{"append", "Append files to a table"},
	{"cdc", "Keep a history of changes"},
	{"medallion", "Clean, quarantine and aggregate"},
}

// StarterFiles is empty for a name that no template has.
func StarterFiles(name string) Files {
	files := Files{}
	paths, _ := fs.Glob(starterFiles, "starters/*/*/*") // the pattern is valid, and the files are embedded
	for _, path := range paths {
		if own, ok := strings.CutPrefix(path, "starters/"+name+"/"); ok {
			content, _ := starterFiles.ReadFile(path)
			files[own] = string(content)
		}
	}
	return files
}
