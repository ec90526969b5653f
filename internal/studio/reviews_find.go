package studio

import (
	"context"
	"errors"
	"maps"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/store"
)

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
			attempts[i].Err = rules.Errorf(rules.ErrNotFound, "There is no such rule, contract, schema or pipeline.")
		case !mayView(caller, d.Current) && !mayView(caller, d.Approved):
			attempts[i].Err = rules.Errorf(rules.ErrForbidden, "You may not see the %ss of this table. An admin can give your group a role there.", d.Kind)
		case named[id]:
			attempts[i].Err = rules.Errorf(rules.ErrInvalid, "The request names “%s” twice.", d.Current.Title)
		default:
			attempts[i].Document = d
		}
		named[id] = true
	}
	return attempts, err
}

func mayView(caller rules.Caller, version rules.Version) bool {
	return version.Number > 0 && caller.Can(rules.MayView, version.Tables.Home())
}

func errNoSuch(k rules.Kind) error { return rules.Errorf(rules.ErrNotFound, "There is no such %s.", k) }

// Get returns one document of any kind.
func (r *Reviews) Get(ctx context.Context, caller rules.Caller, id string) (rules.Document, error) {
	return Only(r.load(ctx, caller, []Target{{ID: id}}))
}

// GetOf returns one document of a kind. A contract is also found by its own id, and a schema by its table's name.
func (r *Reviews) GetOf(ctx context.Context, caller rules.Caller, k rules.Kind, id string) (rules.Document, error) {
	d, err := r.Get(ctx, caller, id)
	if named, ok := r.kinds[k].(selfNamed); ok && errors.Is(err, rules.ErrNotFound) {
		if id, err = named.idOf(caller, id); err == nil {
			d, err = r.Get(ctx, caller, id)
		}
	}
	if errors.Is(err, rules.ErrNotFound) || err == nil && d.Kind != k {
		return rules.Document{}, errNoSuch(k)
	}
	return d, err
}

// Version is GetOf with one of the document's versions. Number 0 is the live one or, if there is none, the current one.
func (r *Reviews) Version(ctx context.Context, caller rules.Caller, k rules.Kind, id string, number int) (rules.Document, rules.Version, error) {
	d, err := r.GetOf(ctx, caller, k, id)
	switch {
	case err != nil, number == 0:
		return d, d.InForceOrCurrent(), err
	case number == d.Current.Number:
		return d, d.Current, nil
	}
	versions, err := r.versions(ctx, caller, d)
	if err != nil {
		return d, rules.Version{}, err
	}
	version, err := versionNumbered(versions, number)
	return d, version, err
}

func (r *Reviews) withVersions(ctx context.Context, caller rules.Caller, id string) (rules.Document, []rules.Version, error) {
	d, err := r.Get(ctx, caller, id)
	if err != nil {
		return d, nil, err
	}
	versions, err := r.versions(ctx, caller, d)
	return d, versions, err
}

// versions leaves out those from before a move, if the caller may not see the table that it left.
func (r *Reviews) versions(ctx context.Context, caller rules.Caller, d rules.Document) ([]rules.Version, error) {
	all, err := r.state.Versions(ctx, d.ID)
	return slices.DeleteFunc(all, func(v rules.Version) bool {
		return v.ID != d.Current.ID && v.ID != d.Approved.ID && !mayView(caller, v)
	}), err
}

func versionNumbered(versions []rules.Version, number int) (rules.Version, error) {
	if i := slices.IndexFunc(versions, func(v rules.Version) bool { return v.Number == number }); i >= 0 {
		return versions[i], nil
	}
	return rules.Version{}, rules.Errorf(rules.ErrNotFound, "There is no version %d.", number)
}

// OtherKinds lists the kinds of document besides rules.
func (r *Reviews) OtherKinds() []rules.Kind {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.kinds)), func(k rules.Kind) bool { return k == rules.KindRule })
}

// Search returns the first page of each of some kinds of document.
func (r *Reviews) Search(ctx context.Context, caller rules.Caller, kinds []rules.Kind, search rules.Search) ([]rules.Page[rules.Document], error) {
	return r.state.DocumentsOfEach(ctx, lists.Map(kinds, func(kind rules.Kind) store.DocumentQuery {
		return store.DocumentQuery{Kind: kind, Scopes: caller.Scopes(rules.MayView), DocumentFilter: rules.DocumentFilter{Text: search.Text, Paging: search.Paging}}
	}))
}

// List returns a page of the documents of a kind that the caller may see.
func (r *Reviews) List(ctx context.Context, caller rules.Caller, k rules.Kind, filter rules.DocumentFilter) (rules.Page[rules.Document], error) {
	return r.state.Documents(ctx, store.DocumentQuery{Kind: k, Scopes: caller.Scopes(rules.MayView), DocumentFilter: filter})
}
