//go:build cgo

package runner

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

// rightAnswers replaces the recorded results that show a DQX bug, by case and check.
var rightAnswers = map[string][]int{
	"skipped_bad_sql/s_is_null":                               nil,                        // B1
	"compare_tolerance/a_not_equal_to_value":                  {4, 5, 6, 7, 8, 9, 10, 11}, // B2
	"compare_tolerance/b_not_equal_to_value":                  {9, 10, 11},
	"compare_tolerance/c_not_equal_to_value":                  {6, 7, 8, 9, 10, 11},
	"compare_tolerance/a_equal_to_value":                      {1, 2, 3},
	"compare_tolerance/b_equal_to_value":                      {1, 2, 3, 4, 5, 6, 7, 8},
	"aggr_tolerance/v_sum_group_by_g_not_equal_to_limit":      {5, 6, 7, 8},
	"aggr_tolerance/w_sum_group_by_g_not_equal_to_limit":      {7, 8},
	"aggr_tolerance/v_sum_group_by_g_equal_to_limit":          {1, 2, 3, 4},
	"aggr_tolerance/w_sum_group_by_g_equal_to_limit":          {1, 2, 3, 4, 5, 6},
	"compare_tolerance/d_not_equal_to_value":                  {10, 11},                          // B3
	"json_keys/a_does_not_have_json_keys":                     {3, 4, 5, 6, 7, 8, 9, 10, 11, 13}, // B4
	"json_keys/b_does_not_have_json_keys":                     {4, 5, 6, 7, 8, 9, 10, 11, 13},
	"json_keys/c_does_not_have_json_keys":                     {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11},
	"json_valid/doc_is_not_valid_json":                        {8, 9, 10, 11, 12, 13, 14, 15, 16}, // B5
	"geo_lat_lon/txt_is_not_valid_latitude":                   {2, 3, 4, 6},                       // B6
	"date_no_format/s_is_not_valid_date":                      {2, 6, 10, 13, 14, 15, 16},         // B7
	"compare_datasets_options/datasets_diff_pk_key_ref_key":   {2, 4, 5, 6},                       // B8
	"compare_datasets_options/rule_2":                         {4, 6},
	"compare_datasets_tolerance/datasets_diff_pk_key_ref_key": {4, 5, 6},
	"compare_datasets_tolerance/rule_2":                       {4, 6},
	"compare_datasets_tolerance/rule_3":                       {5, 6}, // B9
	"unique_composite/c_is_not_unique":                        nil,    // B10
	"gaps/e_has_no_gaps_per_time_window":                      {2},    // B11
}

type recording struct {
	InputRows int64 `json:"input_row_count"`
	Checks    []struct {
		Name, Function string
		Criticality    rules.Criticality
		Skipped        bool
		FailedIDs      []int `json:"failed_ids"`
	}
}

func readJSON[T any](t *testing.T, path string) (value T) {
	if data, err := os.ReadFile(path); err == nil {
		if err := json.Unmarshal(data, &value); err != nil {
			t.Fatal(err)
		}
	}
	return value
}

// Every engine gives the recorded rows or does not evaluate a check. DuckDB and Spark evaluate them all.
func TestRecordedCases(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		var flat, unevaluated int
		for _, file := range must(filepath.Glob("testdata/dqx/*/checks.yml"))(t) {
			dir := filepath.Dir(file)
			recorded := readJSON[recording](t, filepath.Join(dir, "expected.json"))
			disputed := readJSON[map[string]string](t, filepath.Join(dir, "disputed.json"))
			dropped := r.loadCase(dir)
			request := r.request("input", string(must(os.ReadFile(file))(t)))
			got := r.run(request)
			failing := map[rules.Criticality]map[int]bool{rules.CriticalityError: {}, rules.CriticalityWarn: {}, "": {}}
			for i, want := range recorded.Checks {
				id, c := filepath.Base(dir)+"/"+want.Name, got.Checks[i]
				if right, known := rightAnswers[id]; known != (disputed[want.Name] != "") {
					t.Fatalf("%s: a right answer is needed for each disputed check, and for no other", id)
				} else if known {
					want.FailedIDs, want.Skipped = right, false
				}
				isNested := slices.ContainsFunc(dropped, func(column string) bool { return strings.Contains(c.Reason, column) })
				if !want.Skipped && !isNested {
					flat++
				}
				switch {
				case c.Name != want.Name && want.Function != "sql_expression":
					t.Errorf("%s: named %s", id, c.Name)
				case c.Status == rules.NotEvaluated && !want.Skipped && r.server != nil:
					if !isNested {
						unevaluated++
						t.Logf("%s: %s %s", id, c.Reason, c.Detail)
					}
				case want.Skipped != (c.Status == rules.NotEvaluated):
					t.Errorf("%s: %s %s", id, got.verdict(i), c.Detail)
				case want.Skipped:
				case !slices.Equal(got.ids(i), want.FailedIDs) || c.FailedRows != int64(len(want.FailedIDs)) || (c.Status == rules.Failed) != (c.FailedRows > 0):
					t.Errorf("%s: %s, want %v", id, got.verdict(i), want.FailedIDs)
				default:
					for _, row := range want.FailedIDs {
						failing[want.Criticality][row], failing[""][row] = true, true
					}
				}
			}
			counts := fmt.Sprint(got.InputRows, got.ErrorRows, got.WarningRows, got.ValidRows)
			if want := fmt.Sprint(recorded.InputRows, len(failing["error"]), len(failing["warn"]), int(recorded.InputRows)-len(failing[""])); counts != want {
				t.Errorf("%s: counts %s, want %s", dir, counts, want)
			}
		}
		t.Logf("%d of %d checks on flat columns were evaluated", flat-unevaluated, flat)
		if flat < 400 || unevaluated > flat/10 {
			t.Errorf("%d of %d checks on flat columns were not evaluated", unevaluated, flat)
		}
	})
}

// loadCase makes a case's tables, and returns the struct and map columns that Postgres cannot hold.
func (r *rig) loadCase(dir string) (dropped []string) {
	for _, path := range must(filepath.Glob(filepath.Join(dir, "*.parquet")))(r.t) {
		file := strings.TrimPrefix(filepath.Base(path), "ref_")
		if r.spark != nil {
			r.attach(strings.TrimSuffix(file, ".parquet"), path)
		} else if r.server == nil {
			_ = os.Remove(filepath.Join(r.dir, file)) // a new file is a new version, however fast it follows
			r.file(file, string(must(os.ReadFile(path))(r.t)))
		} else {
			dropped = append(dropped, r.copyToPostgres(strings.TrimSuffix(file, ".parquet"), path)...)
		}
	}
	return dropped
}

func (r *rig) copyToPostgres(table, path string) (dropped []string) {
	db := scratchDuckDB(r.t)
	defer db.Close()
	described := must(db.Query("SELECT column_name, column_type FROM (DESCRIBE FROM " + warehouse.QuoteText(path) + ")"))(r.t)
	defer described.Close()
	var definitions, fields []string
	for described.Next() {
		var name, native string
		if err := described.Scan(&name, &native); err != nil {
			r.t.Fatal(err)
		}
		quoted := warehouse.QuoteName(name)
		if strings.Contains(native, "STRUCT") || strings.Contains(native, "MAP") {
			dropped = append(dropped, name)
			continue
		}
		definitions = append(definitions, quoted+" "+strings.NewReplacer("DOUBLE", "float8", "FLOAT", "float4", "VARCHAR", "text", "BLOB", "bytea").Replace(native))
		if strings.HasSuffix(native, "]") {
			fields = append(fields, quoted)
		} else {
			fields = append(fields, quoted+"::VARCHAR AS "+quoted)
		}
	}
	var rows string
	err := db.QueryRow(fmt.Sprintf("SELECT to_json(list(each))::VARCHAR FROM (SELECT %s FROM %s) each", strings.Join(fields, ", "), warehouse.QuoteText(path))).Scan(&rows)
	if err != nil || described.Err() != nil {
		r.t.Fatal(err, described.Err())
	}
	r.create(table, fmt.Sprintf("SELECT * FROM json_to_recordset(%s) AS t(%s)", warehouse.QuoteText(rows), strings.Join(definitions, ", ")))
	return dropped
}
