package lists

import (
	"cmp"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestAnExchangeIsLikeSortingAgain(t *testing.T) {
	tens := func(n int) int { return n / 10 }
	byTens := func(a, b int) int { return cmp.Compare(tens(a), tens(b)) }
	rapid.Check(t, func(t *rapid.T) {
		numbers := rapid.SliceOf(rapid.IntRange(0, 99))
		sorted, in := numbers.Draw(t, "list"), numbers.Draw(t, "in")
		slices.SortStableFunc(sorted, byTens)
		changed := Set(Map(append(numbers.Draw(t, "out"), in...), tens))
		var out []int
		for _, key := range changed {
			out = append(out, Run(sorted, key, tens)...)
		}
		before := slices.Clone(sorted)
		want := append(slices.DeleteFunc(slices.Clone(sorted), func(n int) bool { return slices.Contains(changed, tens(n)) }), in...)
		slices.SortStableFunc(want, byTens)
		if got := Exchange(sorted, out, in, byTens); !slices.Equal(got, want) || !slices.Equal(sorted, before) {
			t.Errorf("got %v, want %v; the list is now %v", got, want, sorted)
		}
	})
}
