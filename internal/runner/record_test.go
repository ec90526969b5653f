//go:build cgo

package runner

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// record makes a recorded run, and returns the rows that it kept.
func (r *rig) record(request Request, recording Recording) (rules.Outcome, []rules.Row) {
	r.t.Helper()
	var blocks []rules.RowBlock
	recording.At = time.Date(2027, 1, 10, 0, 0, 0, 0, time.UTC)
	recording.Keep = func(more []rules.RowBlock) error { blocks = append(blocks, more...); return nil }
	recording.Clear = func() error { blocks = nil; return nil }
	outcome := must(New().Record(r.t.Context(), request, recording))(r.t)
	var rows []rules.Row
	for _, block := range blocks {
		if err := ReadBlock(outcome.Quarantine, block, func(_ int64, row rules.Row) error { rows = append(rows, row); return nil }); err != nil {
			r.t.Fatal(err)
		}
	}
	return outcome, rows
}

func TestARecordCountsEveryRowAndKeepsUpToItsCap(t *testing.T) {
	onEnginesThatProbe(t, func(t *testing.T, r *rig) {
		r.create("t", "SELECT n, 'a \"b\"' || chr(10) || 'c' AS note, CAST(NULL AS TEXT) AS nothing FROM generate_series(1, 6000) AS s (n)")
		request := r.request("t", `
- check: {function: is_not_greater_than, arguments: {column: n, limit: 1000}}
- {criticality: warn, check: {function: sql_expression, arguments: {expression: n % 2 = 0}}}
- check: {function: sql_expression, arguments: {expression: 1 / (n - 5999) < 9}}`)
		want, _, err := New().Run(t.Context(), request)
		for _, most := range []int64{0, 10, 5500, 5501} {
			outcome, rows := r.record(request, Recording{MostRows: most})
			if kept := outcome.Quarantine; err != nil || fmt.Sprint(outcome.Result) != fmt.Sprint(want) || kept.Failing != 5500 || kept.Stored != min(most, 5500) || len(rows) != int(kept.Stored) {
				t.Fatalf("cap %d: kept %d of %d with %+v, want %+v (%v)", most, len(rows), kept.Failing, outcome.Result, want, err)
			}
			if most > 0 && (rows[0].Cells[1].Text != "a \"b\"\nc" || !rows[0].Cells[2].Null || rows[0].Failures[0].Columns[0] != "n") {
				t.Errorf("the first row is %+v", rows[0])
			}
		}
	})
}

func TestANoisyRuleDoesNotCrowdARareOneOutOfTheCap(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.create("t", "SELECT n AS id FROM generate_series(1, 50) AS s (n)")
		_, rows := r.record(r.request("t", rule("is_not_less_than", "column: id, limit: 99", "criticality: warn")+rule("is_not_greater_than", "column: id, limit: 49")), Recording{MostRows: 5})
		if len(rows) != 5 || rows[0].Cells[0].Text != "50" || len(rows[0].Failures) != 2 || len(rows[4].Failures) != 1 {
			t.Errorf("got %+v", rows)
		}
	})
}

func TestOnlyNewRowsAreJudged(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		var rows []string
		mark := rules.Mark{Column: "day"}
		for i, step := range []struct{ why, added, want string }{
			{"the first run judges all", "(1, -1, DATE '2027-01-01'), (1, 5, DATE '2027-01-02')", "2 rows: failed 1, failed 2"},
			{"old rows do not fail again", "(2, 5, DATE '2027-01-03')", "1 rows: passed 0, passed 0"},
			{"a new row is compared with the old", "(2, 5, DATE '2027-01-04')", "1 rows: passed 0, failed 1"},
			{"nothing is new", "", "0 rows: no_rows 0, no_rows 0"},
			{"a row that joins the last day is not missed", "(3, -1, DATE '2027-01-04'), (4, 5, DATE '2099-01-01')", "3 rows: failed 1, failed 1"},
			{"a far date hides nothing, nor does a missing one", "(5, -1, DATE '2027-01-05'), (6, -1, NULL)", "3 rows: failed 2, passed 0"},
			{"a row that arrives below the mark has every row judged", "(7, -1, DATE '2026-01-01')", "9 rows: failed 5, failed 4"},
		} {
			if step.added != "" {
				rows = append(rows, step.added)
			}
			table := fmt.Sprint("t", i)
			r.create(table, "SELECT * FROM (VALUES "+strings.Join(rows, ", ")+") AS v (id, amount, day)")
			request := r.request(table, `
- check: {function: is_not_less_than, arguments: {column: amount, limit: 0}}
- check: {function: is_unique, arguments: {columns: [id]}}`)
			request.Since = &mark
			outcome, _ := r.record(request, Recording{MostRows: 10})
			verdicts := lists.Map(outcome.Result.Checks, func(c rules.CheckResult) string { return fmt.Sprint(c.Status, " ", c.FailedRows) })
			if got := fmt.Sprintf("%d rows: %s", outcome.Result.InputRows, strings.Join(verdicts, ", ")); got != step.want {
				t.Errorf("%s: got %s, want %s", step.why, got, step.want)
			}
			mark = outcome.Mark
		}
	})
}

func TestCustomMetrics(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.create("t", "SELECT * FROM (VALUES (1, 'a'), (4, 'b')) AS v (n, word)")
		outcome, _ := r.record(r.request("t", "- check: {function: is_not_null, arguments: {column: n}}"), Recording{Metrics: []rules.CustomMetric{
			{Name: "total", Expression: "sum(N)"}, {Name: "elsewhere", Expression: "max(price)"},
			{Name: "broken", Expression: "sum(CAST(word AS INT))"}, {Name: "last", Expression: "max(word)"},
		}})
		got := lists.Map(outcome.Metrics, func(m rules.Metric) string { return fmt.Sprint(m.Name, "=", m.Value, " ", m.Problem != "") })
		if want := []string{"total=5 false", "broken= true", "last=b false"}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestAWorkbookHoldsValuesAsTheyWere(t *testing.T) {
	texts := []string{"=1+1", "<a> & \"b\"\r\n", "_x0041_ \x01", " größe 🙂 ", "007"}
	quarantine := rules.Quarantine{
		Columns: []rules.Column{{Name: "_errors", Type: rules.Type{Kind: rules.TypeString}}, {Name: "id", Type: rules.Type{Kind: rules.TypeBigInt}}},
		Reasons: []rules.Reason{{Name: "rule", Details: `{"skipped":null}`}},
	}
	var file bytes.Buffer
	err := Export(&file, "xlsx", quarantine, func(write func(rules.Row) error) (err error) {
		for i := 0; i < len(texts) && err == nil; i++ {
			err = write(rules.Row{Cells: []rules.Cell{{Text: texts[i]}, {Text: "9007199254740993"}}, Failures: []rules.Failure{{Criticality: rules.CriticalityError, Message: "why"}}})
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	book := must(excelize.OpenReader(&file))(t)
	rows := must(book.GetRows(book.GetSheetName(0)))(t)
	if want := []string{"source_errors", "id", "_errors", "_warnings"}; !slices.Equal(rows[0], want) {
		t.Errorf("the header is %q", rows[0])
	}
	for i, text := range texts {
		if want := []string{text, "9007199254740993", `[{"name":"rule","message":"why","skipped":null}]`}; !slices.Equal(rows[i+1], want) {
			t.Errorf("got %q, want %q", rows[i+1], want)
		}
	}
	if formula := must(book.GetCellFormula(book.GetSheetName(0), "A2"))(t); formula != "" {
		t.Errorf("a value became the formula %s", formula)
	}
}
