package rules_test

import (
	"errors"
	"strings"
	"testing"

	"dqstudio/rules"
)

// play applies moves such as "ann save" or "bob approve" to a new document, each on the current
// version, and returns the last one's error.
func play(t *testing.T, moves string) (d rules.Document, err error) {
	t.Helper()
	for move := range strings.SplitSeq(moves, ", ") {
		if err != nil {
			t.Fatalf("before %q: %v", move, err)
		}
		actor, action, _ := strings.Cut(move, " ")
		step := rules.Step{Actor: actor, Seen: d.Current.Number, Comment: "why"}
		if action == "save" || action == "retire" {
			d, err = d.Propose(rules.Content{Retires: action == "retire"}, step)
		} else {
			d, err = d.Take(rules.Action(action), step)
		}
	}
	return d, err
}

func TestLifecycle(t *testing.T) {
	const live = "a save, a submit, b approve"
	tests := map[string]struct {
		moves         string
		status        rules.Status
		current, live int
		err           error
	}{
		"approval makes a version live":          {live, rules.StatusApproved, 1, 1, nil},
		"an edit leaves it in service":           {live + ", a save, a submit", rules.StatusPending, 2, 1, nil},
		"so does a rejection":                    {live + ", a save, a submit, b reject", rules.StatusRejected, 2, 1, nil},
		"revoking goes back to draft":            {"a save, a submit, a revoke", rules.StatusDraft, 1, 0, nil},
		"a live version cannot be revoked":       {live + ", a revoke", rules.StatusApproved, 1, 1, rules.ErrConflict},
		"nor discarded":                          {live + ", a discard", rules.StatusApproved, 1, 1, rules.ErrConflict},
		"a draft cannot be approved":             {"a save, b approve", rules.StatusDraft, 1, 0, rules.ErrConflict},
		"an edit takes a change out of review":   {"a save, a submit, a save, b approve", rules.StatusDraft, 2, 0, rules.ErrConflict},
		"retiring needs approval":                {live + ", a retire, a submit", rules.StatusPending, 2, 1, nil},
		"and then ends service":                  {live + ", a retire, a submit, b approve", rules.StatusRetired, 2, 0, nil},
		"only what is live retires":              {"a save, a retire", rules.StatusDraft, 1, 0, rules.ErrConflict},
		"discarding returns to the live version": {live + ", a save, a discard", rules.StatusApproved, 1, 1, nil},
		"and its number is not used again":       {live + ", a save, a discard, a save", rules.StatusDraft, 3, 1, nil},
		"discarding a first draft":               {"a save, a discard", rules.StatusDiscarded, 1, 0, nil},
		"the submitter may not approve":          {"a save, b submit, b approve", rules.StatusPending, 1, 0, rules.ErrForbidden},
		"nor the author of an earlier draft":     {"b save, a save, a submit, b approve", rules.StatusPending, 2, 0, rules.ErrForbidden},
		"even a discarded one":                   {"b save, b discard, a save, a submit, b approve", rules.StatusPending, 2, 0, rules.ErrForbidden},
		"but the live version's author may":      {live + ", b save, b submit, a approve", rules.StatusApproved, 2, 2, nil},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			d, err := play(t, tt.moves)
			inService, _ := d.Live()
			if !errors.Is(err, tt.err) || d.Status != tt.status || d.Current.Number != tt.current || inService.Number != tt.live {
				t.Errorf("got %s, version %d, live %d, error %v", d.Status, d.Current.Number, inService.Number, err)
			}
			if moves := strings.Count(tt.moves, ",") + 1; err == nil && len(d.Changes) != moves {
				t.Errorf("%d moves left %d audit entries", moves, len(d.Changes))
			}
		})
	}
}

func TestStepsThatAreRefused(t *testing.T) {
	d, _ := play(t, "a save, a save, a submit")
	if _, err := d.Take(rules.ActionApprove, rules.Step{Actor: "b", Seen: 1}); !errors.Is(err, rules.ErrConflict) {
		t.Errorf("approving a version that was not seen: %v", err)
	}
	if _, err := d.Propose(rules.Content{}, rules.Step{Actor: "b", Seen: 1}); !errors.Is(err, rules.ErrConflict) {
		t.Errorf("editing an old version: %v", err)
	}
	if _, err := d.Take(rules.ActionReject, rules.Step{Actor: "b", Seen: 2, Comment: " "}); !errors.Is(err, rules.ErrInvalid) {
		t.Errorf("rejecting without a reason: %v", err)
	}
	own, err := d.Take(rules.ActionApprove, rules.Step{Actor: "a", Seen: 2, AllowOwn: true})
	if err != nil || !strings.Contains(own.Changes[len(own.Changes)-1].Summary, "self-approval") {
		t.Errorf("an allowed self-approval must say so: %v, %+v", err, own.Changes)
	}
}
