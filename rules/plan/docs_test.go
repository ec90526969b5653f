package plan

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
	"dqstudio/rules/sqlexpr"
)

var update = flag.Bool("update", false, "rewrite the generated parts of the docs")

const (
	marker        = "<!-- Generated from the declarations by `go generate ./rules/plan`. -->\n"
	exampleSchema = "id BIGINT, code STRING, amount DOUBLE, paid BOOLEAN, created TIMESTAMP, shipped TIMESTAMP, tags ARRAY<STRING>"
)

var (
	exampleColumns = map[rules.Family]string{rules.FamilyNumber: "amount", rules.FamilyText: "code", rules.FamilyTime: "created", rules.FamilyCollection: "tags"}
	exampleValues  = map[string]string{
		"columns": "[id]", "ref_columns": "[id]", "ref_table": "archive", "column1": "created", "column2": "shipped", "time_column": "created",
		"allowed": "[1, 2, 3]", "forbidden": "[0, 999]", "min_limit": "0", "max_limit": "500", "limit": "100", "value": "100",
		"regex": "'^[A-Z]{2}$'", "case": "upper", "days": "30", "max_age_minutes": "60", "window_minutes": "60", "min_records_per_window": "10",
		"keys": "[sku, qty]", "schema": "sku STRING", "expression": "shipped >= created", "cidr_block": "192.0.2.0/24",
		"query": "'SELECT sum(amount) < 0 AS condition FROM {{ input_view }}'",
	}
)

// example fills in what a function needs.
func example(t *testing.T, f *check.Func) rules.Rule {
	r := rules.NewRule(f.Name)
	for _, p := range f.Params {
		text := exampleValues[p.Name]
		switch {
		case !p.Required && p.Name != "ref_table":
			continue
		case p.Name == "column" && f.Families == nil:
			text = "amount"
		case p.Name == "column":
			text = exampleColumns[f.Families[0]]
		case p.Name == "cidr_block" && strings.Contains(f.Name, "ipv6"):
			text = "'2001:db8::/32'"
		}
		value, err := dqx.ParseValue(text)
		if err != nil {
			t.Fatal(err)
		}
		r = r.WithArgument(p.Name, value)
	}
	if problems := check.Validate(r); len(problems) > 0 {
		t.Fatalf("%s: %v", f.Name, problems)
	}
	return r
}

func checksReference(t *testing.T) string {
	var page strings.Builder
	group := ""
	for _, f := range check.All() {
		if f.Group != group {
			group = f.Group
			fmt.Fprintf(&page, "\n### %s\n", group)
		}
		r := example(t, f)
		fmt.Fprintf(&page, "\n#### `%s`\n\n**%s** (%s). %s\n\n| Argument | Kind | Default | Meaning |\n|---|---|---|---|\n", f.Name, f.Title, f.Dimension, f.Summary)
		for _, p := range f.Params {
			kind, byDefault := string(p.Kind), p.Default.String()
			if len(p.Choices) > 0 {
				kind = strings.Join(p.Choices, ", ")
			}
			if p.Required {
				byDefault = "required"
			}
			fmt.Fprintf(&page, "| `%s` | %s | %s | %s. %s |\n", p.Name, kind, byDefault, p.Label, markdown.Replace(p.Help))
		}
		fmt.Fprintf(&page, "\n`%s` reads \"%s\" and is named `%s`.\n", r.Arguments(), markdown.Replace(check.Sentence(r).String()), check.Name(r))
	}
	return page.String()
}

var markdown = strings.NewReplacer(`\`, `\\`, "<", `\<`, "*", `\*`, "$", `\$`, "|", `\|`)

func enginesReference(t *testing.T) string {
	columns, err := sqlexpr.ParseSchema(exampleSchema)
	if err != nil {
		t.Fatal(err)
	}
	table := Table{rules.Table{Columns: columns}, "example"}
	page := "\n| Check | DuckDB | Postgres |\n|---|---|---|\n"
	row := func(title string, r rules.Rule) {
		var cells []string
		for _, dialect := range []rules.Dialect{rules.DuckDB, rules.Postgres} {
			p := Plan{Dialect: dialect, Table: table, Now: time.Now(), Open: func(string) (Table, error) { return table, nil }}
			switch _, problems := p.Step(check.Expand(r)[0]); {
			case len(problems.Blocking()) > 0:
				t.Errorf("%s on %s: %v", title, dialect, problems)
			case len(problems) > 0:
				cells = append(cells, "No: "+markdown.Replace(problems[0].Message))
			default:
				cells = append(cells, "Yes")
			}
		}
		if line := strings.Join(cells, " | "); line != "Yes | Yes" {
			page += fmt.Sprintf("| %s | %s |\n", title, line)
		}
	}
	for _, f := range check.All() {
		row("`"+f.Name+"`", example(t, f))
	}
	f, _ := check.Lookup("is_aggr_equal")
	measures, _ := f.Param("aggr_type")
	for _, measure := range measures.Choices {
		r := example(t, f).WithArgument("aggr_type", rules.Text(measure))
		if measure == "count_if" {
			r = r.WithArgument("column", rules.Text("paid"))
		} else if strings.HasSuffix(measure, "percentile") {
			r = r.WithArgument("aggr_params", rules.Map().With("percentile", rules.Float(0.5)))
		}
		row("The measure `"+measure+"`", r)
	}
	return page
}

func TestDocs(t *testing.T) {
	for path, generated := range map[string]string{"../../docs/reference/checks.md": checksReference(t), "../../docs/reference/engines.md": enginesReference(t)} {
		page, err := os.ReadFile(path)
		written, old, found := strings.Cut(string(page), marker)
		switch {
		case err != nil || !found:
			t.Errorf("%s lacks the marker of its generated part: %v", path, err)
		case *update:
			if err := os.WriteFile(path, []byte(written+marker+generated), 0o644); err != nil {
				t.Error(err)
			}
		case old != generated:
			t.Errorf("%s is stale: run go generate ./rules/plan", path)
		}
	}
}
