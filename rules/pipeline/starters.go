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
func StarterFiles(name string) Files { return FilesIn(starterFiles, "starters/"+name) }

// FilesIn returns a dataflow that is built into the program, where no read can fail.
func FilesIn(embedded embed.FS, root string) Files {
	files := Files{}
	paths, _ := fs.Glob(embedded, root+"/*/*")
	for _, path := range paths {
		content, _ := embedded.ReadFile(path)
		files[strings.TrimPrefix(path, root+"/")] = string(content)
	}
	return files
}
