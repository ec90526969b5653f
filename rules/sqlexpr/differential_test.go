//go:build cgo

package sqlexpr_test

import (
	"flag"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
	"dqstudio/rules/sqlexpr/javaregex"
)

var (
	seed   = flag.Uint64("seed", 1, "the seed of the generated expressions")
	nested = flag.Int("nested", 250, "how many nested expressions to generate")
)

// TestEnginesAgreeWithSpark gives real Spark, DuckDB and Postgres the same expressions and queries.
// An engine has to give Spark's types, values and errors, or else say that it cannot.
func TestEnginesAgreeWithSpark(t *testing.T) {
	expressions, queries := newGenerator(*seed).expressions(*nested), lines("queries.txt")
	var questions []question
	for _, e := range expressions {
		for _, sql := range append(e.inside, e.sql) {
			questions = append(questions, question{SQL: sql})
		}
	}
	for _, sql := range queries {
		questions = append(questions, question{sql, true})
	}
	reprinted := forSpark(slices.Concat(questions[:200], questions[len(questions)-200:]))
	for _, printed := range reprinted {
		questions = append(questions, printed)
	}
	answers := askSpark(t, questions)

	t.Run("spark", func(t *testing.T) {
		for written, printed := range reprinted {
			want, got := answers[written], answers[printed]
			if (want.Refused == "") != (got.Refused == "") || !slices.Equal(want.Types, got.Types) || rowsDiffer(got.Rows, want.Rows) != "" {
				t.Errorf("%s\n  is printed as %s\n  which gives %v, want %v", written.SQL, printed.SQL, got, want)
			}
		}
	})
	for _, rig := range []struct {
		name string
		open func(*testing.T) engine
		// leastEvaluated keeps refusing from being a way to pass.
		leastEvaluated float64
	}{{"duckdb", openDuckDB, 0.97}, {"postgres", openPostgres, 0.75}} {
		t.Run(rig.name, func(t *testing.T) {
			t.Parallel()
			c := &comparison{t: t, engine: rig.open(t), answers: answers}
			for _, e := range expressions {
				c.report(e.sql, c.expression(e))
			}
			for _, sql := range queries {
				c.report(sql, c.query(sql))
			}
			total := len(expressions) + len(queries)
			t.Logf("%d of %d are unsupported; %d values compared", c.unsupported, total, c.values)
			if evaluated := 1 - float64(c.unsupported)/float64(total); evaluated < rig.leastEvaluated {
				t.Errorf("only %.2f of them are evaluated", evaluated)
			}
		})
	}
}

// forSpark compiles for Spark itself those questions that compile.
func forSpark(questions []question) map[question]question {
	scope, printed := scopeOn(rules.Spark, "t"), map[question]question{}
	for _, q := range questions {
		if q.IsQuery {
			if compiled, err := scope.CompileQuery(must(sqlexpr.ParseQuery(q.SQL))); err == nil {
				printed[q] = question{compiled.SQL, true}
			}
		} else if compiled, err := scope.Compile(must(sqlexpr.Parse(q.SQL))); err == nil {
			printed[q] = question{SQL: compiled.SQL}
		}
	}
	return printed
}

type comparison struct {
	t *testing.T
	engine
	answers             map[question]answer
	unsupported, values int
}

func (c *comparison) report(sql, difference string) {
	if difference != "" {
		c.t.Errorf("%s\n  %s", sql, difference)
	}
}

// compiled judges the outcome of compiling. If done is set, there is nothing to run.
func (c *comparison) compiled(root sqlexpr.Node, err error, want answer) (difference string, done bool) {
	lacked := false
	sqlexpr.Walk(root, func(n sqlexpr.Node) bool {
		column, ok := n.(*sqlexpr.ColumnRef)
		lacked = lacked || ok && slices.Contains(c.lacks, column.Parts[0])
		return true
	})
	switch {
	case lacked || sqlexpr.KindOf(err) == sqlexpr.Unsupported:
		c.unsupported++
		return "", true
	case err != nil && want.Refused == "" && !strings.Contains(err.Error(), "cannot be converted"):
		return "is refused: " + err.Error(), true
	}
	return "", err != nil
}

func (c *comparison) expression(e generated) string {
	parsed, want := must(sqlexpr.Parse(e.sql)), c.answers[question{SQL: e.sql}]
	typed, err := c.scope.Compile(parsed)
	var printed sqlexpr.Compiled
	if err == nil {
		printed, err = c.scope.Compile(asText(parsed))
	}
	if difference, done := c.compiled(parsed, err, want); done {
		return difference
	}
	run := func(where string) ([][]cell, error) {
		return c.rows(c.t, "SELECT "+printed.SQL+" FROM "+c.relation+" AS t WHERE "+where+" ORDER BY t.id", 1)
	}
	if want.Refused != "" {
		if _, err := run("true"); err == nil && !c.operandFails(e, 0) {
			return "is evaluated, but Spark says " + want.Refused
		}
		return ""
	}
	if typed.Type.String() != want.Types[0] {
		return fmt.Sprintf("has the type %s, want %s", typed.Type, want.Types[0])
	}
	// The rows that raise no error in Spark go together, which is quicker.
	var calm []string
	for id, row := range want.Rows {
		if row[0].Error == "" && !c.operandFails(e, id) {
			calm = append(calm, strconv.Itoa(id))
		}
	}
	together, _ := run("id IN (" + strings.Join(append(calm, "-1"), ", ") + ")")
	raised := 0
	for id, row := range want.Rows {
		var got cell
		if at := slices.Index(calm, strconv.Itoa(id)); at >= 0 && len(together) == len(calm) {
			got = together[at][0]
		} else if raised++; at < 0 && raised > 4 {
			continue
		} else if alone, err := run("id = " + strconv.Itoa(id)); err != nil {
			got.Error = err.Error()
		} else {
			got = alone[0][0]
		}
		c.values++
		if !sameCell(got, row[0], typed.Type) && !c.excused(e, id, got, row[0]) {
			return fmt.Sprintf("gives %.300s in row %d, want %s", got, id, row[0])
		}
	}
	return ""
}

// operandFails reports whether Spark raises an error for something inside e, taken by itself.
func (c *comparison) operandFails(e generated, id int) bool {
	return slices.ContainsFunc(e.inside, func(sql string) bool {
		inner := c.answers[question{SQL: sql}]
		return inner.Refused != "" || inner.Rows[id][0].Error != ""
	})
}

// beyondPostgres matches the errors that docs/reference/spark-sql.md lists for values that Postgres cannot hold or read.
var beyondPostgres = regexp.MustCompile(`value out of range: (over|under)flow|null character not permitted|JSON .* cannot be evaluated on Postgres`)

// excused allows an error in place of a value, or the reverse, where an operand fails: Spark skips
// some operands when another is NULL, and so does each engine, in its own order.
func (c *comparison) excused(e generated, id int, got, want cell) bool {
	return id == emojiRow && matchesEmpty(e.sql) || beyondPostgres.MatchString(got.Error) || want.Null && strings.Contains(got.Error, "cannot be converted") || (got.Error != "" || want.Error != "") && c.operandFails(e, id)
}

// In Java an empty match may fall between the halves of an emoji, which s has in this row.
const emojiRow = 9

var rawString = regexp.MustCompile(`r'([^']*)'`)

func matchesEmpty(sql string) bool {
	return slices.ContainsFunc(rawString.FindAllStringSubmatch(sql, -1), func(found []string) bool {
		pattern, err := javaregex.Parse(found[1])
		return err == nil && pattern.MatchesEmpty()
	})
}

// faultOfOurs matches an engine's complaint about the SQL, rather than about a value.
var faultOfOurs = regexp.MustCompile(`(?i)binder error|parser error|catalog error|internal error|syntax error|does not exist \(|function .* does not exist|operator does not`)

func sameCell(got, want cell, t rules.Type) bool {
	if got.Error != "" || want.Error != "" {
		return got.Error != "" && want.Error != "" && !faultOfOurs.MatchString(got.Error)
	}
	// Spark keeps 34 digits when it changes a decimal's sign.
	const sure = 33
	if t.Kind == rules.TypeDecimal && len(got.Text) == len(want.Text) && len(got.Text) > sure+2 {
		return got.Text[:sure] == want.Text[:sure]
	}
	if got == want || t.Kind != rules.TypeDouble && t.Kind != rules.TypeFloat {
		return got == want
	}
	// Libraries differ in the last digits of a logarithm, and engines in the order of a sum.
	a, errA := strconv.ParseFloat(got.Text, 64)
	b, errB := strconv.ParseFloat(want.Text, 64)
	if t.Kind == rules.TypeFloat {
		return errA == nil && errB == nil && float32(a) == float32(b)
	}
	return errA == nil && errB == nil && math.Abs(a-b) <= 1e-12*math.Min(math.Abs(a), math.Abs(b))
}

func (c *comparison) query(sql string) string {
	parsed, want := must(sqlexpr.ParseQuery(sql)), c.answers[question{sql, true}]
	compiled, err := c.scope.CompileQuery(parsed)
	if difference, done := c.compiled(parsed, err, want); done {
		return difference
	}
	var types []string
	for _, column := range compiled.Columns {
		types = append(types, column.Type.String())
	}
	got, err := c.textOf(c.t, compiled)
	switch {
	case err != nil && (want.Refused == "" || faultOfOurs.MatchString(err.Error())):
		return "fails: " + err.Error()
	case err != nil:
		return ""
	case want.Refused != "":
		return "is evaluated, but Spark says " + want.Refused
	case !slices.Equal(types, want.Types):
		return fmt.Sprintf("has the types %s, want %s", types, want.Types)
	}
	c.values += len(got) * len(types)
	return rowsDiffer(got, want.Rows, compiled.Columns...)
}

// rowsDiffer compares rows in any order.
func rowsDiffer(got, want [][]cell, columns ...rules.Column) string {
	left := slices.Clone(got)
	for _, wanted := range want {
		at := slices.IndexFunc(left, func(row []cell) bool {
			for i := range row {
				if row[i] != wanted[i] && (i >= len(columns) || !sameCell(row[i], wanted[i], columns[i].Type)) {
					return false
				}
			}
			return true
		})
		if at < 0 {
			return fmt.Sprintf("lacks the row %v; it has %.900s", wanted, fmt.Sprint(left))
		}
		left = slices.Delete(left, at, at+1)
	}
	if len(left) > 0 {
		return fmt.Sprintf("has the extra rows %v", left)
	}
	return ""
}
