package studio

import (
	"context"
	"maps"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/store"
)

// kind is all that the lifecycle needs to know about a sort of document.
type kind interface {
	// prepare validates contents that have only a Table and a Body, as the caller may read them. It
	// returns them as they are to be stored, with the tables that they name among their facets.
	prepare(ctx context.Context, caller rules.Caller, contents []rules.Content) []prepared
	// mayMove refuses a new table for a live version, unless that cannot stay where it is.
	mayMove(ctx context.Context, live rules.Version, to rules.TableName) error
	// fields lists what a version says, for comparing two. Only After is set.
	fields(version rules.Version) []rules.FieldChange
	// impact runs two versions on the same rows. Either may be zero.
	impact(ctx context.Context, caller rules.Caller, before, after rules.Version, extent extent) (rules.Impact, error)
}

// reliedOn is a kind whose changes can break those who depend on it.
type reliedOn interface {
	// assess classifies the change from a live version.
	assess(live, after rules.Version) rules.Assessment
}

// keptElsewhere is a kind of which some documents are written and reviewed outside the studio.
type keptElsewhere interface {
	// frozen returns an ErrConflict for such a document.
	frozen(d rules.Document) error
}

// assess is zero for a version that replaces nothing, and for a kind that nobody relies on.
func (r *Reviews) assess(k rules.Kind, before, after rules.Version) rules.Assessment {
	if kind, ok := r.kinds[k].(reliedOn); ok && before.Number > 0 && !before.Retires && before.ID != after.ID {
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

type prepared struct {
	rules.Content
	// problems holds warnings too. err is set when the content cannot be saved.
	problems rules.Problems
	err      error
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
func IDs(targets []Target) []string {
	ids := make([]string, len(targets))
	for i, target := range targets {
		ids[i] = target.ID
	}
	return ids
}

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

// load returns the targets' documents, with an error for each that the caller cannot see.
func (r *Reviews) load(ctx context.Context, caller rules.Caller, targets []Target) ([]Attempt, error) {
	if len(targets) > MaxBatch {
		return nil, rules.Errorf(rules.ErrTooLarge, "One request may change at most %d items.", MaxBatch)
	}
	ids := IDs(targets)
	stored, err := r.state.DocumentsByID(ctx, ids)
	attempts, named := make([]Attempt, len(targets)), map[string]bool{}
	for i, id := range ids {
		d, found := stored[id]
		switch {
		case !found:
			attempts[i].Err = rules.Errorf(rules.ErrNotFound, "There is no such rule or contract.")
		case named[id]:
			attempts[i].Err = rules.Errorf(rules.ErrInvalid, "The request names “%s” twice.", d.Current.Title)
		case caller.Can(rules.MayView, d.Current.Tables.Home()), d.Approved.Number > 0 && caller.Can(rules.MayView, d.Approved.Tables.Home()):
			attempts[i].Document = d
		default:
			attempts[i].Err = rules.Errorf(rules.ErrForbidden, "You may not see the %ss of this table. An admin can give your group a role there.", d.Kind.Noun())
		}
		named[id] = true
	}
	return attempts, err
}

// Get returns one document.
func (r *Reviews) Get(ctx context.Context, caller rules.Caller, id string) (rules.Document, error) {
	return Only(r.load(ctx, caller, []Target{{ID: id}}))
}

// OtherKinds lists the kinds of document besides rules.
func (r *Reviews) OtherKinds() []rules.Kind {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.kinds)), func(k rules.Kind) bool { return k == rules.KindRule })
}

// List returns a page of the documents of a kind that the caller may see.
func (r *Reviews) List(ctx context.Context, caller rules.Caller, k rules.Kind, filter rules.DocumentFilter) (rules.Page[rules.Document], error) {
	return r.state.Documents(ctx, store.DocumentQuery{Kind: k, Scopes: caller.Scopes(rules.MayView), DocumentFilter: filter})
}

// requireOn checks a permission on the table that a document is live on and the one it is proposed for.
func requireOn(caller rules.Caller, permission rules.Permission, d rules.Document) error {
	if live, _ := d.Live(); d.Kind == rules.KindPipeline { // It writes every one of its tables.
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
