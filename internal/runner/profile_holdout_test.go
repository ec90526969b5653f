//go:build cgo

package runner

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

// defect spoils a cell of the columns that it suits.
type defect struct {
	name  string
	suits func(rules.ColumnProfile) bool
	spoil func(cell string, random *rand.Rand) string
}

func isQuantity(c rules.ColumnProfile) bool {
	words := rules.NameWords(c.Name)
	return c.Family() == rules.FamilyNumber && c.Spread != nil && !slices.Contains(words, "id")
}

func scaled(cell string, factor float64) string {
	number, _ := strconv.ParseFloat(cell, 64)
	return strconv.FormatFloat(number*factor+0, 'f', -1, 64)
}

var defects = []defect{
	{"typo", func(c rules.ColumnProfile) bool { // in a category or a code: in prose, nothing tells a typo
		return c.Text != nil && (c.Distinct <= 100 || c.Text.Having.Spaces == 0)
	}, func(cell string, random *rand.Rand) string {
		letters := []rune(cell)
		i, stray := random.IntN(len(letters)), rune('a'+random.IntN(26))
		switch kind := random.IntN(3); {
		case kind == 0 && len(letters) > 1:
			return string(slices.Delete(letters, i, i+1))
		case kind == 1:
			return string(slices.Replace(letters, i, i+1, stray))
		}
		return string(slices.Insert(letters, i, stray))
	}},
	{"sign", func(c rules.ColumnProfile) bool {
		return c.Family() == rules.FamilyNumber && c.Spread != nil && c.Spread.Negatives == 0
	},
		func(cell string, _ *rand.Rand) string { return scaled(cell, -1) }},
	{"scale", isQuantity, func(cell string, random *rand.Rand) string { return scaled(cell, []float64{100, 1000}[random.IntN(2)]) }},
	{"blank", func(c rules.ColumnProfile) bool { return c.Nulls == 0 }, func(string, *rand.Rand) string { return "" }},
	{"date", func(c rules.ColumnProfile) bool { return c.Family() == rules.FamilyTime }, func(cell string, random *rand.Rand) string {
		return []string{"2199-06-15", "1850-06-15", "1900-01-01", "9999-12-31"}[random.IntN(4)] + cell[min(len(cell), 10):]
	}},
}

// TestSuggestionsHoldOnTheOtherHalf measures the figures of docs/reference/suggestions.md, on the CSV files in
// the folder DQ_PUBLIC_TABLES.
func TestSuggestionsHoldOnTheOtherHalf(t *testing.T) {
	if os.Getenv("DQ_PUBLIC_TABLES") == "" {
		t.Skip("DQ_PUBLIC_TABLES is not set")
	}
	for _, split := range []string{"random", "in order"} {
		t.Run(split, func(t *testing.T) {
			var flagged, caught float64
			paths := must(filepath.Glob(filepath.Join(os.Getenv("DQ_PUBLIC_TABLES"), "*.csv")))(t)
			for _, path := range paths {
				f, c := measureHalves(t, path, split == "random")
				flagged, caught = flagged+f/float64(len(paths)), caught+c/float64(len(paths))
			}
			// In a file that is sorted by a category, the first half cannot know of the later ones.
			t.Logf("mean: %.3f%% flagged, %.1f%% caught", flagged, caught)
			if flagged >= 0.5 && split == "random" || caught < 85 {
				t.Error("that is not under 0.5% flagged and at least 85% caught")
			}
		})
	}
}

// measureHalves returns the percentages of the second half's rows that are flagged, and of defects that are caught.
func measureHalves(t *testing.T, path string, shuffled bool) (flagged, caught float64) {
	r, random := duckRig(t), rand.New(rand.NewPCG(7, 7))
	records := must(csv.NewReader(strings.NewReader(string(must(os.ReadFile(path))(t)))).ReadAll())(t)
	header, rows := records[0], records[1:]
	if shuffled {
		random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	}
	write := func(name string, rows [][]string) warehouse.Table {
		var text strings.Builder
		must(0, csv.NewWriter(&text).WriteAll(append([][]string{header}, rows...)))(t)
		r.file(name+".csv", text.String())
		return must(r.open(t.Context(), name))(t)
	}
	first, second := write("first", rows[:len(rows)/2]), rows[len(rows)/2:]
	p := must(New().Profile(t.Context(), first, rules.ProfileOptions{}))(t)
	var advised []rules.Rule
	for _, candidate := range must(New().Suggest(t.Context(), first, p, nil, nil))(t) {
		if !candidate.Optional {
			advised = append(advised, candidate.Rule)
		}
	}
	run := func(table warehouse.Table, list []rules.Rule) rules.Result {
		result, _, err := New().Run(t.Context(), Request{Table: table, Rules: list})
		return must(result, err)(t)
	}
	result := run(write("second", second), advised)
	flagged = 100 * float64(result.InputRows-result.ValidRows) / float64(result.InputRows)
	report := fmt.Sprintf("%-22s %3d rules, %.3f%% flagged;", filepath.Base(path), len(advised), flagged)
	// The schema check fails every row or none, so it may not count as catching one.
	advised = slices.DeleteFunc(advised, func(rule rules.Rule) bool { return rule.Function() == "has_valid_schema" })
	var planted, found int64
	for _, d := range defects {
		clean, spoiled := plant(d, p.Columns, second, random)
		if len(spoiled) > 0 {
			n := run(write("clean_"+d.name, clean), advised).ValidRows
			hit := n - run(write(d.name, spoiled), advised).ValidRows
			planted, found, report = planted+n, found+hit, report+fmt.Sprintf(" %s %d%%", d.name, 100*hit/max(n, 1))
		}
	}
	for _, verdict := range result.Checks {
		if verdict.FailedRows*1000 > verdict.CheckedRows {
			report += fmt.Sprintf("\n\t%s fails %d", verdict.Name, verdict.FailedRows)
		}
	}
	t.Log(report)
	return flagged, 100 * float64(found) / float64(max(planted, 1))
}

// plant gives up to 150 rows one defect each, in a column picked at random, and returns them before and after.
func plant(d defect, columns []rules.ColumnProfile, rows [][]string, random *rand.Rand) (clean, spoiled [][]string) {
	var suited []int
	for i, c := range columns {
		if d.suits(c) {
			suited = append(suited, i)
		}
	}
	for _, i := range random.Perm(len(rows)) {
		if len(suited) == 0 || len(spoiled) == 150 {
			break
		}
		row, column := slices.Clone(rows[i]), suited[random.IntN(len(suited))]
		if cell := row[column]; cell != "" && (columns[column].Text != nil || strings.Trim(cell, "0.") != "") {
			if row[column] = d.spoil(cell, random); row[column] != cell {
				clean, spoiled = append(clean, rows[i]), append(spoiled, row)
			}
		}
	}
	return clean, spoiled
}
