package studio

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path"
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

// plannedImport is an import with the version that each item would save, if any.
type plannedImport struct {
	registry.Import
	proposals []*proposal
}

// Preview says what importing a file would do.
func (c *Contracts) Preview(ctx context.Context, caller rules.Caller, given ContractImport) (registry.Import, error) {
	plan, err := c.plan(ctx, caller, given)
	return plan.Import, err
}

// Import saves a version of each contract that is new or has changed. One that is refused does not
// hold back the others.
func (c *Contracts) Import(ctx context.Context, caller rules.Caller, given ContractImport) (registry.Import, error) {
	plan, err := c.plan(ctx, caller, given)
	if err != nil {
		return plan.Import, err
	}
	var proposals []proposal
	var waiting []Target
	for i, p := range plan.proposals {
		if d := plan.Items[i].Document; p != nil {
			proposals = append(proposals, *p)
		} else if given.Submit && plan.Items[i].Outcome == registry.Changed {
			waiting = append(waiting, Target{d.ID, d.Current.Number})
		}
	}
	saved, err := c.reviews.propose(ctx, caller, rules.KindContract, proposals)
	if err != nil {
		return plan.Import, err
	}
	submitted, err := c.reviews.Act(ctx, caller, rules.ActionSubmit, waiting, given.Comment)
	for i, p := range plan.proposals {
		if item := &plan.Items[i]; p != nil {
			settle(item, saved[0])
			saved = saved[1:]
		} else if given.Submit && item.Outcome == registry.Changed && err == nil {
			settle(item, submitted[0])
			submitted = submitted[1:]
		}
	}
	return plan.Import, err
}

func settle(item *registry.Item, attempt Attempt) {
	if attempt.Stored {
		item.Document = attempt.Document
	} else {
		refuse(item, cmp.Or(attempt.Err, rules.Errorf(rules.ErrConflict, "Someone changed another contract of the file meanwhile. Import it again.")))
	}
}

func refuse(item *registry.Item, err error) {
	item.Outcome, item.Err = registry.Refused, err
}

func (c *Contracts) readFile(ctx context.Context, caller rules.Caller, given *ContractImport) (formats.File, error) {
	file, err := formats.Read(given.Filename, given.File, formats.Options{
		DBT: given.DBT, FreshnessColumn: func(string) string { return given.Settings.FreshnessColumn },
	})
	if err == nil {
		file, err = file.Select(given.Select)
	}
	if err == nil && len(file.Entries) > MaxBatch {
		err = rules.Errorf(rules.ErrTooLarge, "One import takes at most %d contracts. Select some of them.", MaxBatch)
	}
	if err != nil {
		return file, err
	}
	given.Locator = given.Locator.Among(c.tables.Names(ctx, caller, rules.MayAuthor))
	return file, file.Problems.Err()
}

func (c *Contracts) plan(ctx context.Context, caller rules.Caller, given ContractImport) (plan plannedImport, err error) {
	file, err := c.readFile(ctx, caller, &given)
	if err != nil {
		return plan, err
	}
	ids := make([]string, len(file.Entries))
	for i, entry := range file.Entries {
		ids[i] = contractDocumentID(entry.ID)
	}
	if given.Edited.ID != "" && !slices.Equal(ids, []string{given.Edited.ID}) {
		return plan, rules.InvalidField("text", "A contract keeps its id. To make another, import this text as a new contract.")
	}
	stored, err := c.state.DocumentsByID(ctx, ids)
	if err != nil {
		return plan, err
	}
	plan.Import = registry.Import{Format: file.Format, Problems: file.Problems, Without: file.ModelsWithout()}
	planned, details := map[string]bool{}, 0
	for i, entry := range file.Entries {
		d, known := stored[ids[i]]
		if known && given.Edited.ID != "" && d.Current.Number != given.Edited.Seen {
			return plan, cmp.Or(requireOn(caller, rules.MayView, d), error(&rules.StaleError{Seen: given.Edited.Seen, Now: d}))
		}
		item, p := c.planOne(ctx, caller, given, entry, d)
		if planned[ids[i]] {
			p = nil
			refuse(&item, rules.Errorf(rules.ErrInvalid, "The file has another contract with this id."))
		}
		if planned[ids[i]] = true; details >= maxDetails || item.Outcome == registry.Unchanged && len(ids) > maxDetails {
			item.Detail = nil
		} else {
			details++
		}
		plan.Items, plan.proposals = append(plan.Items, item), append(plan.proposals, p)
	}
	if file.Project != nil && file.Project.Name != "" && len(given.Select) == 0 && !given.DBT.NoContracts {
		err = c.planDropped(ctx, caller, &plan, given, "model."+file.Project.Name+".", planned)
	}
	return plan, err
}

// settingsFor completes the settings that were given from those that a contract has so far.
func settingsFor(given ContractImport, c contract.Contract, earlier registry.Settings) registry.Settings {
	settings := given.Settings
	if given.Edited.ID == "" {
		settings.Owner, settings.FreshnessColumn = cmp.Or(settings.Owner, earlier.Owner), cmp.Or(settings.FreshnessColumn, earlier.FreshnessColumn)
		if settings.WarnOnly = settings.WarnOnly || earlier.WarnOnly; len(settings.Consumers) == 0 {
			settings.Consumers = earlier.Consumers
		}
	}
	if c.Format != contract.ObservaKit {
		settings.FreshnessColumn = ""
	} else if c.ID == path.Base(cmp.Or(given.Filename, formats.Unnamed)) {
		settings.File = c.ID
	}
	settings.Tables = given.Locator.Map(c, earlier)
	return settings
}

func (c *Contracts) planOne(ctx context.Context, caller rules.Caller, given ContractImport, entry formats.Entry, d rules.Document) (registry.Item, *proposal) {
	var denied error
	if d.ID != "" {
		denied = cmp.Or(requireOn(caller, rules.MayAuthor, d), c.frozen(d))
	}
	if errors.Is(denied, rules.ErrForbidden) {
		d, denied = rules.Document{}, rules.Errorf(rules.ErrForbidden, "A contract with this id exists where you may not write. Give yours another id.")
	}
	_, earlier := registry.Split(d.Current.Body)
	parsed := entry.Contract()
	read := registry.New(parsed, entry.Text(), settingsFor(given, parsed, earlier))
	if read.Settings.FreshnessColumn != given.Settings.FreshnessColumn && read.Format == contract.ObservaKit {
		read, _ = registry.Parse(read.Body()) // it has just been read
	}
	ready := c.prepareOne(ctx, caller, read)
	item := registry.Item{ID: read.ID, Title: read.Title(), Outcome: registry.Added, Problems: read.Problems, Document: d, Detail: &read}
	item.Missing = slices.DeleteFunc(slices.Clone(ready.Tables), given.Locator.Exists)
	live, isLive := d.Live()
	isCurrent := d.IsOpen() && !d.Current.Retires && d.Current.Body == ready.Body
	if isLive && live.Body != ready.Body {
		item.Assessment = registry.Assess(c.Read(live), read)
	}
	if isLive || d.IsOpen() {
		item.Outcome = registry.Changed
	}
	switch err := cmp.Or(denied, ready.err); {
	case err != nil:
		refuse(&item, err)
	case isCurrent && (!given.Submit || d.Status != rules.StatusDraft), isLive && live.Body == ready.Body:
		item.Outcome = registry.Unchanged
	case given.Submit && item.Assessment.Refusal != "":
		refuse(&item, rules.Errorf(rules.ErrInvalid, "%s %s.", item.Assessment.Refusal, breakingText(item.Assessment)))
	case !isCurrent:
		return item, &proposal{Target{contractDocumentID(read.ID), d.Current.Number}, ready, given.Submission, given.Source}
	}
	return item, nil
}

// planDropped proposes retiring the live contracts of a dbt project whose models no longer have any.
func (c *Contracts) planDropped(ctx context.Context, caller rules.Caller, plan *plannedImport, given ContractImport, prefix string, kept map[string]bool) error {
	live, err := c.List(ctx, caller, ContractFilter{DocumentFilter: rules.DocumentFilter{Status: rules.StatusLive, Text: prefix}, Format: contract.DBT})
	for _, d := range live.Items {
		id := registry.Label(d.Approved.Labels, registry.LabelID)
		if kept[d.ID] || !strings.HasPrefix(id, prefix) || d.Current.Retires || c.frozen(d) != nil || caller.RequireOnAll(rules.MayAuthor, slices.Concat(d.Approved.Tables, d.Current.Tables)) != nil {
			continue
		}
		retirement := d.Approved
		retirement.Retires = true
		plan.Items = append(plan.Items, registry.Item{ID: id, Title: d.Approved.Title, Outcome: registry.Dropped, Document: d, Assessment: c.assess(d.Approved, retirement)})
		plan.proposals = append(plan.proposals, &proposal{Target{d.ID, d.Current.Number}, prepared{Content: retirement.Content}, given.Submission, given.Source})
	}
	return err
}

// breakingText lists the first breaking changes, and whom they affect.
func breakingText(assessment rules.Assessment) string {
	const most = 5
	breaking := lists.Map(assessment.Breaking(), func(change rules.Change) string { return change.Description })
	text := "Breaking: " + strings.Join(breaking[:min(len(breaking), most)], "; ")
	if len(assessment.Consumers) > 0 {
		text += ". Consumers affected: " + strings.Join(assessment.Consumers, ", ")
	}
	return text
}
