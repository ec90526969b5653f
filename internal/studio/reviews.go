package studio

import (
	"context"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/store"
)

// assess is zero for a version that replaces nothing, and for a kind that nobody relies on.
func (r *Reviews) assess(k rules.Kind, before, after rules.Version) rules.Assessment {
	if kind, ok := r.kinds[k].(reliedOn); ok && before.InForce() && before.ID != after.ID {
		return kind.assess(before, after)
	}
	return rules.Assessment{}
}

// Assess classifies a document's open change.
func (r *Reviews) Assess(d rules.Document) rules.Assessment {
	return r.assess(d.Kind, d.Approved, d.Current)
}

func (r *Reviews) frozen(d rules.Document) error {
	if kind, ok := r.kinds[d.Kind].(keptElsewhere); ok {
		return kind.frozen(d)
	}
	return nil
}

// Reviews takes documents of every kind through their versions, comments and approval.
type Reviews struct {
	state *store.State
	runs  *Runs
	kinds map[rules.Kind]kind
	// onChange and onComment are told of what has been stored. A document's Changes say what was done.
	onChange  []func(context.Context, rules.Caller, []rules.Document)
	onComment []func(context.Context, rules.Document, rules.Comment)
}

// MaxBatch is the most documents that one request may change.
const MaxBatch = 10_000

// Target names a document and the version of it that the caller saw.
type Target struct {
	ID   string
	Seen int
}

// IDs returns the targets' ids.
func IDs(targets []Target) []string { return lists.Map(targets, func(t Target) string { return t.ID }) }

// Attempt is what came of a change to one document of a batch.
type Attempt struct {
	rules.Document
	Err error
	// Stored is false when the change was refused, or held back because another of its batch was.
	Stored bool
}

// Only returns the outcome of a batch of one.
func Only(attempts []Attempt, err error) (rules.Document, error) {
	if err != nil {
		return rules.Document{}, err
	}
	return attempts[0].Document, attempts[0].Err
}

// requireOn checks a permission on the tables that a document is live on and is proposed for. A rule
// only reads all but its first; any other kind makes promises for, or writes, each of them.
func requireOn(caller rules.Caller, permission rules.Permission, d rules.Document) error {
	if live, _ := d.Live(); d.Kind != rules.KindRule {
		return caller.RequireOnAll(permission, slices.Concat(d.Current.Tables, live.Tables))
	}
	if live, ok := d.Live(); ok {
		if err := caller.Require(permission, live.Tables.Home()); err != nil {
			return err
		}
	}
	return caller.Require(permission, d.Current.Tables.Home())
}

func newStep(caller rules.Caller, seen int, comment string) rules.Step {
	return rules.Step{Actor: caller.Email, At: now(), Seen: seen, Comment: strings.TrimSpace(comment)}
}

// commit stores the attempts that have no error, and gives one to each that loses a race.
func (r *Reviews) commit(ctx context.Context, caller rules.Caller, attempts []Attempt, targets []Target) error {
	var changed []rules.Document
	for _, attempt := range attempts {
		if attempt.Err == nil {
			changed = append(changed, attempt.Document)
		}
	}
	lost, err := r.state.CommitDocuments(ctx, changed)
	if err != nil {
		return err
	}
	winners, err := r.state.DocumentsByID(ctx, lost)
	var stored []rules.Document
	for i, attempt := range attempts {
		if winner, ok := winners[attempt.ID]; ok {
			attempts[i] = Attempt{Document: winner, Err: &rules.StaleError{Seen: targets[i].Seen, Now: winner}}
		} else if attempt.Err == nil {
			attempts[i].Stored = true
			stored = append(stored, attempt.Document)
		}
	}
	for _, tell := range r.onChange {
		tell(ctx, caller, stored)
	}
	return err
}
