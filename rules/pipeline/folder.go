package pipeline

import (
	"maps"
	"path"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/dqx"
)

// The folders of a dataflow.
const (
	SpecFolder         = "dataflowspec"
	SQLFolder          = "dml"
	ExpectationsFolder = "expectations"
	TemplateFolder     = "templates"
	pythonFolder       = "python_functions"
	schemaFolder       = "schemas"
)

// Folder is a dataflow's files, by their paths from the folder that holds dataflowspec.
type Folder interface {
	Read(name string) (content string, found bool)
	// List returns the paths of the files directly inside a folder, in order.
	List(folder string) []string
}

// Files is a Folder in memory.
type Files map[string]string

// Read implements Folder.
func (f Files) Read(name string) (string, bool) {
	content, found := f[name]
	return content, found
}

// List implements Folder.
func (f Files) List(folder string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f)), func(name string) bool { return path.Dir(name) != folder })
}

// Parse reads a file of a dataflow: JSON if its name ends in .json, else YAML.
func Parse(name, content string) (rules.Value, error) {
	decoded, err := dqx.Decode([]byte(content))
	if err != nil {
		return rules.Value{}, err
	} else if strings.EqualFold(path.Ext(name), ".json") {
		return rules.ParseJSON(decoded)
	}
	return dqx.ParseValue(string(decoded))
}

// Unreadable is the report of a file that Parse refuses.
func Unreadable(err error) (report Report) {
	for _, problem := range rules.ProblemsOf(err) {
		report.fail(place{line: problem.Line}, "syntax", "%s", problem.Message)
	}
	report.Add(Report{})
	return report
}

// SQLFile is the path of a node's sql_path, or "".
func (n *Node) SQLFile() string {
	if written := n.Config.Get("sql_path").Text; written != "" {
		return path.Join(SQLFolder, written)
	}
	return ""
}

// ExpectationsPath is the file or folder of a target's expectations, or "".
func (n *Node) ExpectationsPath() string {
	if written := n.Config.Get("data_quality").Get("expectations_path").Text; written != "" {
		return path.Join(ExpectationsFolder, written)
	}
	return ""
}

// Files lists the paths that a node names.
func (n *Node) Files() []string {
	in := func(folder string, written rules.Value) string {
		if written.Text == "" {
			return ""
		}
		return path.Join(folder, written.Text)
	}
	return slices.DeleteFunc([]string{
		n.SQLFile(), n.ExpectationsPath(), in(schemaFolder, n.Config.Get("schema_path")),
		in(pythonFolder, n.Config.Get("function_path")), in(pythonFolder, n.Config.Get("python_transform").Get("function_path")),
	}, func(name string) bool { return name == "" })
}

// checkFiles only warns of a file that is not at hand, since a spec may be checked by itself.
func (s *Spec) checkFiles(folder Folder, report *Report) {
	for _, n := range s.Nodes {
		if file := n.SQLFile(); file != "" && !n.sqlKnown && !placeholder.MatchString(file) {
			report.warn(n.place().at(n.Config.Get("sql_path")), "missing_file", "%s is not here, so what it reads is not known", file)
		}
		if n.ExpectationsPath() != "" && !placeholder.MatchString(n.ExpectationsPath()) {
			_, found := n.Expectations(folder)
			report.Add(found)
		}
	}
}
