package studio

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/dbt"
	"dqstudio/rules/contract/formats"
	"dqstudio/rules/contract/registry"
	"dqstudio/rules/lists"
)

// ContractImport is a file of contracts, and how it is to be read.
type ContractImport struct {
	Filename string
	File     io.Reader
	DBT      dbt.Options
	Select   []string
	Locator  registry.Locator
	// Settings has no Tables. What it leaves empty stays as the contract in the studio has it, unless Edited is set.
	Settings registry.Settings
	// Edited is the contract, and the version of it, that the file is an edit of.
	Edited Target
	Submission
	Source rules.Source
}

// maxDetails is how many of a file's contracts keep their clauses, to be shown or tried.
const maxDetails = 50

// importBatch is how many contracts are held in memory and saved together.
const importBatch = 200

// importing is one file on its way into the studio.
type importing struct {
	*Contracts
	registry.Import
	given  ContractImport
	caller rules.Caller
	saves  bool
	// seen holds the documents that the file has named so far, and details counts those that keep theirs.
	seen    map[string]bool
	details int
}

// Preview says what importing a file would do.
func (c *Contracts) Preview(ctx context.Context, caller rules.Caller, given ContractImport) (registry.Import, error) {
	work := importing{Contracts: c, given: given, caller: caller, seen: map[string]bool{}}
	err := work.file(ctx)
	return work.Import, err
}

// Import saves a version of each contract that is new or has changed. One that is refused does not
// hold back the others.
func (c *Contracts) Import(ctx context.Context, caller rules.Caller, given ContractImport) (registry.Import, error) {
	work := importing{Contracts: c, given: given, caller: caller, seen: map[string]bool{}, saves: true}
	err := work.file(ctx)
	return work.Import, err
}

func (w *importing) file(ctx context.Context) error {
	file, err := w.readFile(ctx, w.caller, &w.given)
	if err != nil {
		return err
	}
	if edited := w.given.Edited.ID; edited != "" && (len(file.Entries) != 1 || contractDocumentID(file.Entries[0].ID) != edited) {
		return rules.InvalidField("text", "A contract keeps its id. To make another, import this text as a new contract.")
	}
	w.Import = registry.Import{Format: file.Format, Problems: file.Problems, Without: file.ModelsWithout()}
	for entries := range slices.Chunk(file.Entries, importBatch) {
		if err := w.batch(ctx, entries, len(file.Entries) > maxDetails); err != nil {
			return err
		}
	}
	if file.Project == nil || file.Project.Name == "" || len(w.given.Select) > 0 || w.given.DBT.NoContracts {
		return nil
	}
	return w.dropped(ctx, "model."+file.Project.Name+".")
}

func (w *importing) batch(ctx context.Context, entries []formats.Entry, ofMany bool) error {
	ids := lists.Map(entries, func(entry formats.Entry) string { return contractDocumentID(entry.ID) })
	stored, err := w.state.DocumentsByID(ctx, ids)
	if err != nil {
		return err
	}
	items, proposals := make([]registry.Item, len(entries)), make([]*proposal, len(entries))
	for i, entry := range entries {
		d, known := stored[ids[i]]
		if seen := w.given.Edited.Seen; known && w.given.Edited.ID != "" && d.Current.Number != seen {
			return cmp.Or(requireOn(w.caller, rules.MayView, d), error(&rules.StaleError{Seen: seen, Now: d}))
		}
		items[i], proposals[i] = w.planOne(ctx, w.caller, w.given, entry, d)
		if w.seen[ids[i]] {
			proposals[i] = nil
			refuse(&items[i], rules.Errorf(rules.ErrInvalid, "The file has another contract with this id."))
		}
		w.seen[ids[i]] = true
		if w.details >= maxDetails || ofMany && items[i].Outcome == registry.Unchanged {
			items[i].Detail = nil
		} else {
			w.details++
		}
	}
	return w.finish(ctx, items, proposals)
}

// finish saves the items' proposals, if this is no preview, and keeps the items without their texts.
func (w *importing) finish(ctx context.Context, items []registry.Item, proposals []*proposal) error {
	if w.saves {
		if err := w.save(ctx, items, proposals); err != nil {
			return err
		}
	}
	for _, item := range items {
		for _, version := range []*rules.Version{&item.Document.Current, &item.Document.Approved} {
			version.Body, version.Words = "", ""
		}
		w.Items = append(w.Items, item)
	}
	return nil
}

// save also submits, if that is asked for, the drafts that the file only repeats, and takes back the
// changes that it no longer has.
func (w *importing) save(ctx context.Context, items []registry.Item, proposals []*proposal) error {
	var versions []proposal
	var proposed []*registry.Item
	steps := map[rules.Action][]*registry.Item{}
	for i, p := range proposals {
		switch item := &items[i]; {
		case p != nil:
			versions, proposed = append(versions, *p), append(proposed, item)
		case item.Outcome == registry.Changed && w.given.Submit:
			steps[rules.ActionSubmit] = append(steps[rules.ActionSubmit], item)
		case item.Outcome == registry.Withdrawn:
			steps[rules.ActionDiscard] = append(steps[rules.ActionDiscard], item)
			if item.Document.Allows(rules.ActionRevoke) {
				steps[rules.ActionRevoke] = append(steps[rules.ActionRevoke], item)
			}
		}
	}
	attempts, err := w.reviews.propose(ctx, w.caller, rules.KindContract, versions)
	settle(proposed, attempts)
	for _, action := range []rules.Action{rules.ActionSubmit, rules.ActionRevoke, rules.ActionDiscard} {
		if err == nil && len(steps[action]) > 0 {
			targets := lists.Map(steps[action], func(item *registry.Item) Target { return Target{item.Document.ID, item.Document.Current.Number} })
			attempts, err = w.reviews.Act(ctx, w.caller, action, targets, w.given.Comment)
			settle(steps[action], attempts)
		}
	}
	return err
}

func settle(items []*registry.Item, attempts []Attempt) {
	for i, attempt := range attempts {
		if attempt.Stored {
			items[i].Document = attempt.Document
		} else {
			refuse(items[i], cmp.Or(attempt.Err, rules.Errorf(rules.ErrConflict, "Someone changed another contract of the file meanwhile. Import it again.")))
		}
	}
}

// dropped proposes retiring the live contracts of a dbt project whose models no longer have any.
func (w *importing) dropped(ctx context.Context, prefix string) error {
	filter := ContractFilter{Format: contract.DBT, DocumentFilter: rules.DocumentFilter{Status: rules.StatusLive, Text: prefix, Paging: rules.Paging{Limit: importBatch}}}
	for more := true; more; more = filter.Cursor != "" {
		live, err := w.List(ctx, w.caller, filter)
		if err != nil {
			return err
		}
		var items []registry.Item
		var proposals []*proposal
		for _, d := range live.Items {
			id, mayChange := registry.Label(d.Approved.Labels, registry.LabelID), w.caller.RequireOnAll(rules.MayAuthor, slices.Concat(d.Approved.Tables, d.Current.Tables))
			if w.seen[d.ID] || !strings.HasPrefix(id, prefix) || d.Current.Retires || cmp.Or(w.frozen(d), mayChange) != nil {
				continue
			}
			retirement := d.Approved
			retirement.Retires = true
			items = append(items, registry.Item{ID: id, Title: d.Approved.Title, Outcome: registry.Dropped, Document: d, Assessment: w.assess(d.Approved, retirement)})
			proposals = append(proposals, &proposal{Target{d.ID, d.Current.Number}, prepared{Content: retirement.Content}, w.given.Submission, w.given.Source})
		}
		if err := w.finish(ctx, items, proposals); err != nil {
			return err
		}
		filter.Cursor = live.Next
	}
	return nil
}
