package studio

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/formats"
	"dqstudio/rules/contract/registry"
	"dqstudio/rules/lists"
)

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

// settingsFor completes the settings that were given from those that a contract has so far.
func settingsFor(given ContractImport, c contract.Contract, earlier registry.Settings) registry.Settings {
	settings := given.Settings
	if given.Edited.ID == "" {
		settings.Owner, settings.FreshnessColumn = cmp.Or(settings.Owner, earlier.Owner), cmp.Or(settings.FreshnessColumn, earlier.FreshnessColumn)
		settings.WarnOnly = settings.WarnOnly || earlier.WarnOnly
		if len(settings.Consumers) == 0 {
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

// planOne says what importing one contract does, and returns the version to save, if any.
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
	isCurrent := d.IsOpen() && !d.Current.Retires && read.Repeats(ready.Body, d.Current.Body)
	isInForce := isLive && read.Repeats(ready.Body, live.Body)
	if isLive && !isInForce {
		item.Assessment = registry.Assess(c.Read(live), read)
	}
	if isLive || d.IsOpen() {
		item.Outcome = registry.Changed
	}
	switch err := cmp.Or(denied, ready.err); {
	case err != nil:
		refuse(&item, err)
	case isInForce && d.IsOpen() && d.Current.Author == caller.Email:
		item.Outcome = registry.Withdrawn
	case isInForce && d.IsOpen():
		item.Outcome = registry.Unchanged
		item.Problems = append(slices.Clip(item.Problems), rules.Problem{Warning: true, Message: "this is the live version, and a change to it by " + d.Current.Author + " is still open"})
	case isInForce, isCurrent && (!given.Submit || d.Status != rules.StatusDraft):
		item.Outcome = registry.Unchanged
	case given.Submit && item.Assessment.Refusal != "":
		refuse(&item, rules.Errorf(rules.ErrInvalid, "%s %s.", item.Assessment.Refusal, breakingText(item.Assessment)))
	case !isCurrent:
		return item, &proposal{Target{contractDocumentID(read.ID), d.Current.Number}, ready, given.Submission, given.Source}
	}
	return item, nil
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
