package views

import "testing"

func TestAShareIsNeverRoundedToNoneOrAll(t *testing.T) {
	for part, want := range map[int64]string{0: "0%", 1: "<0.01%", 125_000: "12.5%", 999_999: ">99.99%", 1_000_000: "100%"} {
		if got := percent(part, 1_000_000); got != want {
			t.Errorf("%d in a million is %s, want %s", part, got, want)
		}
	}
}
