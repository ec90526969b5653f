package fuzz

import (
	"errors"
	"testing"
	"time"

	"dqstudio/rules"
)

// Inputs are short, so that even a busy machine reads one at once unless the work explodes.
const (
	longestInput = 4 << 10
	longestTime  = 5 * time.Second
)

// onText fuzzes a property of one text, which must also be found in time.
func onText(f *testing.F, seeds []string, holds func(t *testing.T, text string)) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if len(text) > longestInput {
			t.Skip()
		}
		start := time.Now()
		holds(t, text)
		if time.Since(start) > longestTime {
			t.Errorf("it took %s", time.Since(start))
		}
	})
}

// refused reports whether there is an error, which must be one that a user is shown.
func refused(t *testing.T, err error) bool {
	t.Helper()
	if err != nil && !errors.Is(err, rules.ErrInvalid) && !errors.Is(err, rules.ErrTooLarge) {
		t.Fatalf("the error is of no kind that is shown: %v", err)
	}
	return err != nil
}
