package formats

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"dqstudio/rules/lists"
	"dqstudio/rules/schema"
)

func TestFilesOfEitherKind(t *testing.T) {
	const python, yaml = "import dbsa\nclass A(dbsa.Table): a = dbsa.Date()\n", "{table: a, columns: [{name: a, type: date}]}"
	for _, test := range []struct{ path, text, want string }{
		{"a.PY", "\uFEFF" + python, "[a] []"},
		{"", python, "[a] []"},
		{"", yaml, "[a] []"},
		{"a.yml", "- " + yaml + "\n- " + yaml, "[a a] []"},
		{"a.yml", "table: b\n---\n" + yaml, "[a] [line 1: columns: a table has"},
		{"a.py", python + "# \xe9", "[] [line 3: the text is not UTF-8"},
	} {
		module := Read([]File{{test.path, []byte(test.text)}})[0]
		if got := fmt.Sprint(lists.Map(module.Tables, schema.Table.FullName), module.Problems); !strings.HasPrefix(got, test.want) {
			t.Errorf("%q gives %s, want %s", test.text, got, test.want)
		}
	}
}

func TestTheManualsExampleIsValid(t *testing.T) {
	page, err := os.ReadFile("../../../docs/reference/schema-files.md")
	_, example, _ := strings.Cut(string(page), "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	if module := Read([]File{{"example.yml", []byte(example)}})[0]; err != nil || len(module.Tables) != 1 || len(module.Problems) > 0 {
		t.Errorf("got %v, %v", module, err)
	}
}
