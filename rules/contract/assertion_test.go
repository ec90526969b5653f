package contract

import (
	"flag"
	"testing"
	"time"

	"pgregory.net/rapid"

	"dqstudio/rules"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func TestAnAssertionMeansWhatItDoesInPython(t *testing.T) {
	five, none := rules.Int(5), rules.Null()
	for _, tt := range []struct {
		text   string
		result rules.Value
		want   bool
	}{
		{"result == 0", five, false}, {"result>=0.5", five, true}, {"result < 1e3", five, true}, {"(result <= 1_000)", five, true},
		{"result == False", rules.Int(0), true}, {"result == 1", rules.Bool(true), true}, {"result > -1", five, true}, {"5 == result", five, true},
		{"0 <= result <= 5", five, true}, {"0 <= result < 5", five, false}, {"result in (0, 1,)", five, false}, {"result not in [0, 1]", five, true},
		{"result == 'a'", rules.Text("a"), true}, {`result != "it\"s"`, rules.Text(`it"s`), false}, {"result > 'a'", five, false},
		{"result is None or result >= 90", none, true}, {"result is None or result >= 90", five, false}, {"result is not None", none, false},
		{"not result", rules.Int(0), true}, {"not result > 1 and result > 1 or result == 5", five, true}, {"(result) > (1)", five, true},
		{"not (result > 1 or result < 0)", five, false}, {"result == 0.1", rules.Value{Kind: rules.FloatValue, Text: "0.10"}, true},
	} {
		if assertion, err := ParseAssertion(tt.text); err != nil || assertion.Holds(tt.result) != tt.want {
			t.Errorf("%s of %s is not %t: %v", tt.text, tt.result, tt.want, err)
		}
	}
}

func TestAnAssertionIsNeverCode(t *testing.T) {
	for _, text := range []string{"", "abs(result) < 1", "result + 1 == 2", "result.real", "rows == 0", "result = 0", "1 < 2", "result in", "(result > 1", "result == 'a", "-result < 0"} {
		if _, err := ParseAssertion(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}

func TestAnAssertionReadsBackAsItIsWritten(t *testing.T) {
	tokens := rapid.SampledFrom([]string{"result", "result", "1", "-2.5", "None", "True", "'a'", "<", "==", ">=", "!=", "is", "not", "in", "and", "or", "(", ")", ","})
	rapid.Check(t, func(t *rapid.T) {
		text := "result >"
		for _, token := range rapid.SliceOfN(tokens, 1, 7).Draw(t, "tokens") {
			text += " " + token
		}
		first, err := ParseAssertion(text)
		if err != nil {
			return
		}
		second, err := ParseAssertion(first.String())
		low, high, isRange := first.Bounds()
		for _, result := range []rules.Value{rules.Int(1), rules.Int(-3), rules.Int(2), rules.Null(), rules.Text("a")} {
			if err != nil || first.Holds(result) != second.Holds(result) {
				t.Fatalf("%s is written as %s, which differs on %s: %v", text, first, result, err)
			}
			if isRange && result.Kind == rules.IntValue && Within(low, high).Holds(result) != first.Holds(result) {
				t.Fatalf("the bounds of %s differ on %s", text, result)
			}
		}
	})
}

func TestDurations(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"2h": 2 * time.Hour, "1.5 hours": 90 * time.Minute, "1d 12h": 36 * time.Hour, "30m": 30 * time.Minute, "P1Y6M": Year + 6*Month,
		"PT15M": 15 * time.Minute, "2 Weeks": 14 * Day, "": 0, "2": 0, "2 fortnights": 0, "-1h": 0, "P": 0, "999y": 0,
	} {
		if got, err := ParseDuration(text, time.Minute); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q is %s, %v", text, got, err)
		}
	}
}
