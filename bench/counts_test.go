package main

import "testing"

func TestCountsMustAgree(t *testing.T) {
	ours := counts{inputRows: 9, "rule1": 3, "rule2": 4}
	soda := func(invalid, duplicates string) string {
		return "| a | rule1 | level: fail | FAILED | invalid_count: " + invalid + " |\n| | | | | missing_count: 7 |\n" +
			"| b | rule2 | level: fail | FAILED | duplicate_count: " + duplicates + " |\n| Checks | 2 | |\n"
	}
	baseline := func(output []byte) (counts, error) { return readBaseline(output, nil) }
	for _, tt := range []struct {
		read   func([]byte) (counts, error)
		output string
		agrees bool
	}{
		{baseline, "9 3 4\n", true},
		{baseline, "9 3 5\n", false},
		{baseline, "9 3 4 0\n", false},
		{baseline, "", false},
		{readSoda, soda("3", "2"), true},
		{readSoda, soda("2", "2"), false},
		{readSoda, soda("3", "1"), false},
		{readSoda, soda("3", "4"), false},
		{readSoda, soda("none", "2"), false},
		{readOurs, `{"checks": [{"status": "not_evaluated"}]}`, false},
	} {
		found, err := tt.read([]byte(tt.output))
		if err == nil {
			err = found.agreeWith(ours)
		}
		if (err == nil) != tt.agrees {
			t.Errorf("%q: got %v", tt.output, err)
		}
	}
}
