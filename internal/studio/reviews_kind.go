package studio

import (
	"context"

	lru "github.com/hashicorp/golang-lru/v2"

	"dqstudio/rules"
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

type prepared struct {
	rules.Content
	// problems holds warnings too. err is set when the content cannot be saved.
	problems rules.Problems
	err      error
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

// selfNamed is a kind whose documents also go by a name of their own.
type selfNamed interface {
	// idOf returns the id of the document that would have a name.
	idOf(caller rules.Caller, name string) (string, error)
}

// byVersion returns a reader that remembers what it made of some recent versions, which never change.
func byVersion[T any](size int, read func(body string) T) func(rules.Version) T {
	known, _ := lru.New[string, T](size) // fails only for a size below 1
	return func(version rules.Version) T {
		value, ok := known.Get(version.ID)
		if !ok {
			value = read(version.Body)
			known.Add(version.ID, value)
		}
		return value
	}
}
