//go:build cgo

package plain_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"dqstudio/internal/runner"
	"dqstudio/internal/warehouse"
	"dqstudio/internal/warehouse/duckdb"
	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
	"dqstudio/rules/lists"
	"dqstudio/rules/plain"
	"dqstudio/rules/profile"
)

// A corpus has a sentence a line, then " => " and its label. A line "[name]" picks the table. The
// label is "!" for a sentence that must be refused, or else rules with " ; " between them. A rule is
// a Spark SQL condition, or @function and its arguments, perhaps after a filter and " :: ". A
// sentence is read rightly if its rules fail exactly the rows that the label's do.
type sample struct{ table, sentence, label string }

func corpus(t *testing.T, name string) (samples []sample) {
	table := ""
	for line := range strings.Lines(string(must(os.ReadFile(filepath.Join("testdata", name))))) {
		if sentence, label, found := strings.Cut(strings.TrimSpace(line), " => "); found {
			samples = append(samples, sample{table, strings.ReplaceAll(sentence, "⏎", "\n"), label})
		} else if strings.HasPrefix(line, "[") {
			table = strings.Trim(line, "[]\r\n")
		} else if strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "#") {
			t.Fatalf("%s has no label", line)
		}
	}
	return samples
}

var givenCall = regexp.MustCompile(`given\(([^)]+)\)`)

func labelled(label string) []rules.Rule {
	return lists.Map(strings.Split(givenCall.ReplaceAllString(label, "(coalesce(trim(string($1)), '') != '')"), " ; "), func(text string) rules.Rule {
		filter, body, filtered := strings.Cut(text, " :: ")
		if !filtered {
			filter, body = "", text
		}
		rule := rules.NewRule("sql_expression", rules.Field{Key: "expression", Value: rules.Text(body)})
		if call, isCall := strings.CutPrefix(body, "@"); isCall {
			function, arguments, _ := strings.Cut(call, " ")
			if !strings.HasPrefix(arguments, "{") {
				arguments = "{column: " + arguments + "}"
			}
			rule = rules.NewRule(function, must(dqx.ParseValue(arguments)).Fields...)
		}
		return rule.WithKey("filter", rules.Text(filter))
	})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// writeTables draws each cell from its column's values in tables.yml, which lie on and beside the
// limits that the sentences name. "~" is a missing value, "#" mostly differs from row to row, and
// "today+N" is the date N days from today.
func writeTables(t *testing.T) string {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	for _, table := range must(dqx.ParseValue(string(must(os.ReadFile("testdata/tables.yml"))))).Fields {
		var file strings.Builder
		for range 1200 {
			row := rules.Map()
			for _, column := range table.Value.Fields {
				pool := strings.Split(column.Value.Text, "|")
				row = row.With(column.Key, cell(pool[random.IntN(len(pool))], random))
			}
			file.WriteString(row.String() + "\n")
		}
		if err := os.WriteFile(filepath.Join(dir, table.Key+".jsonl"), []byte(file.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func cell(text string, random *rand.Rand) rules.Value {
	text = strings.ReplaceAll(text, "#", fmt.Sprint(1000+random.IntN(9000)))
	var days int
	if _, err := fmt.Sscanf(text+"\n", "today%d\n", &days); err == nil {
		return rules.Text(time.Now().UTC().AddDate(0, 0, days).Format(time.DateOnly))
	} else if value, err := rules.ParseJSON([]byte(strings.Replace(text, "~", "null", 1))); err == nil {
		return value
	}
	return rules.Text(text)
}

type judge struct {
	t        *testing.T
	runner   *runner.Runner
	open     warehouse.Opener
	settings map[string]plain.Setting
}

func newJudge(t *testing.T) *judge {
	engine := must(duckdb.New(duckdb.Config{Catalogs: map[string]string{"local": writeTables(t)}, CacheDir: t.TempDir()}))
	t.Cleanup(func() { engine.Close() })
	j := &judge{t: t, runner: runner.New(), settings: map[string]plain.Setting{}, open: func(ctx context.Context, name string) (warehouse.Table, error) {
		return engine.Open(ctx, must(rules.ParseTableName(name)), rules.ReadOptions{})
	}}
	customers := profile.Neighbour{Name: "customers", Table: must(j.open(t.Context(), "customers")).Table}
	for _, entry := range must(engine.Tables(t.Context())) {
		table := must(j.open(t.Context(), entry.Name.Table))
		setting := plain.Setting{Table: table.Table, Profile: must(j.runner.Glance(t.Context(), table))}
		if entry.Name.Table == "orders" {
			setting.Neighbours = []profile.Neighbour{customers}
		}
		j.settings[entry.Name.Table] = setting
	}
	return j
}

type verdict int

const (
	right verdict = iota
	refused
	wrong
)

func (j *judge) judge(s sample) (verdict, string) {
	found := plain.Read(s.sentence, j.settings[s.table])
	made := lists.Map(found.Candidates, func(c rules.Candidate) rules.Rule { return c.Rule })
	words := strings.Join(lists.Map(made, func(r rules.Rule) string { return check.Sentence(r).String() }), "; ")
	switch {
	case s.label == "!" && len(made) == 0 && len(found.Omissions) > 0:
		return right, ""
	case s.label == "!":
		return wrong, words
	case len(found.Omissions) > 0:
		return refused, found.Omissions[0].Reason
	}
	impact := must(j.runner.Compare(j.t.Context(), runner.Request{Table: must(j.open(j.t.Context(), s.table)), Rules: labelled(s.label), Open: j.open}, made))
	for _, result := range append(impact.Before.Checks, impact.After.Checks...) {
		if result.Status == rules.NotEvaluated {
			return wrong, words + ": " + result.Explanation()
		}
	}
	if impact.NewlyFailing+impact.NewlyPassing > 0 {
		return wrong, words
	}
	return right, ""
}

// score returns the share of the sentences that have rules and were read rightly. None may be read wrongly.
func (j *judge) score(name string) float64 {
	counts, refusable := map[verdict]int{}, 0
	for _, s := range corpus(j.t, name) {
		v, why := j.judge(s)
		counts[v]++
		if v == wrong {
			j.t.Errorf("WRONG %s\n\tgave %s\n\twant %s", s.sentence, why, s.label)
		} else if v == refused {
			j.t.Logf("refused %s\n\t%s", s.sentence, why)
		} else if s.label == "!" {
			refusable++
		}
	}
	j.t.Logf("%s: %d right, %d refused, %d wrong, and %d rightly refused", name, counts[right]-refusable, counts[refused], counts[wrong], refusable)
	return float64(counts[right]-refusable) / float64(counts[right]-refusable+counts[refused]+counts[wrong])
}

func TestNineInTenSentencesAreReadAndNoneWrongly(t *testing.T) {
	j := newJudge(t)
	for _, path := range must(filepath.Glob("testdata/sentences*.txt")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			j.t = t
			if j.score(filepath.Base(path)) < 0.9 {
				t.Error("fewer than nine in ten were read")
			}
		})
	}
}
