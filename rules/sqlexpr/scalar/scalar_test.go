package scalar

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func call(name string, args ...string) (any, error) {
	all := Functions()
	return all[slices.IndexFunc(all, func(f Function) bool { return f.Name == "spark_"+name })].Call(args)
}

// The answers are Spark's.
func TestFunctions(t *testing.T) {
	tests := []struct {
		call []string
		want string
	}{
		{[]string{"lower", "İ ΑΣ"}, "i̇ ας"},
		{[]string{"levenshtein", "kitten", "sïtting"}, "4"},
		{[]string{"scientific", "1e-05"}, "1.0E-5"},
		{[]string{"decimal", "/", "-1", "8", "2"}, "-0.13"},
		{[]string{"decimal", "+", "1e99999999", "0", "0"}, "<nil>"},
		{[]string{"round", "-2.5", "0", "bround"}, "-2"},
		{[]string{"round", "155.5", "-1", "floor"}, "150"},
		{[]string{"regexp_replace", "baac", "a*", "-"}, "-b--c-"},
		{[]string{"split", "abc", "b*", "-1"}, "[a  c ]"},
		{[]string{"get_json_object", `{'b': [1, 2.50, 1e2]} x`, "$.b"}, "[1,2.5,100.0]"},
		{[]string{"parse_json", `{"a": 1, "a": 2}`}, "<nil>"},
		{[]string{"parse_json", strings.Repeat("[", 5000) + strings.Repeat("]", 5000)}, "<nil>"},
		{[]string{"from_json", `{"a": "1", "b": 2}`, "STRUCT<a: INT, b: INT>"}, `{"a":null,"b":"2"}`},
	}
	for _, tt := range tests {
		if got, err := call(tt.call[0], tt.call[1:]...); err != nil || fmt.Sprint(got) != tt.want {
			t.Errorf("%.80q = %v, %v; want %s", tt.call, got, err, tt.want)
		}
	}
}

func TestEndlessBacktrackingIsStopped(t *testing.T) {
	if _, err := call("rlike", strings.Repeat("a", 80)+"!", `^(a|aa)+\1$`); !errors.Is(err, errTooSlow) {
		t.Errorf("got %v, want %v", err, errTooSlow)
	}
}
