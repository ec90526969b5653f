package studio

import (
	"cmp"
	"context"
	"slices"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/registry"
	"dqstudio/rules/lists"
	"dqstudio/store"
)

// Contracts imports, lists, tries and exports data contracts. Reviews and Runs take them from there.
type Contracts struct {
	*contractKind
	state       *store.State
	reviews     *Reviews
	runs        *Runs
	rules       *Rules
	access      *Access
	alerts      *Alerts
	schedules   *Schedules
	profiles    *Profiles
	suggestions *Suggestions
	apiKey      string
	folder      folderWatch
}

// contractDocumentID is the same for every version of a contract, wherever it comes from.
func contractDocumentID(id string) string { return derivedID("contract " + id) }

// ContractFilter narrows the list of contracts.
type ContractFilter struct {
	rules.DocumentFilter
	Format contract.Format
}

func contractQuery(caller rules.Caller, filter ContractFilter) store.DocumentQuery {
	query := store.DocumentQuery{Kind: rules.KindContract, Scopes: caller.Scopes(rules.MayView), DocumentFilter: filter.DocumentFilter}
	if !filter.Table.IsZero() { // Any of its tables, and not only the first.
		query.Table, query.Labels = rules.TableName{}, []string{registry.LabelTable + "=" + filter.Table.Key()}
	}
	if filter.Format != "" {
		query.Labels = append(query.Labels, registry.LabelFormat+"="+string(filter.Format))
	}
	return query
}

// List returns a page of the contracts that the caller may see.
func (c *Contracts) List(ctx context.Context, caller rules.Caller, filter ContractFilter) (rules.Page[rules.Document], error) {
	return c.state.Documents(ctx, contractQuery(caller, filter))
}

// Summaries is List with each contract's latest runs.
func (c *Contracts) Summaries(ctx context.Context, caller rules.Caller, filter ContractFilter) (rules.Page[registry.Summary], error) {
	page, err := c.List(ctx, caller, filter)
	if err != nil || len(page.Items) == 0 {
		return rules.Page[registry.Summary]{}, err
	}
	latest, err := c.state.LatestRunsOf(ctx, caller.Scopes(rules.MaySeeRuns), lists.Map(page.Items, func(d rules.Document) string { return d.ID }))
	byDocument := map[string][]rules.Run{}
	for _, run := range latest {
		byDocument[run.Suite.DocumentID] = append(byDocument[run.Suite.DocumentID], run)
	}
	return rules.Page[registry.Summary]{Next: page.Next, Items: lists.Map(page.Items, func(d rules.Document) registry.Summary {
		return registry.Summary{Document: d, Runs: slices.DeleteFunc(byDocument[d.ID], func(run rules.Run) bool { return run.Suite.Version != d.Approved.Number })}
	})}, err
}

// Standings is the ledger of a version of a contract that the caller has been given.
func (c *Contracts) Standings(ctx context.Context, caller rules.Caller, d rules.Document, version rules.Version) ([]registry.Standing, error) {
	latest, err := c.runs.Latest(ctx, caller, d.ID)
	return c.Read(version).Standings(version.Number, latest), err
}

// Run starts a live contract on each of its tables, and waits a moment for them to end.
func (c *Contracts) Run(ctx context.Context, caller rules.Caller, id string) ([]rules.Run, error) {
	const moment = 2 * time.Second
	found, err := c.state.DocumentsByID(ctx, []string{id, contractDocumentID(id)}) // A runner need not see contracts.
	for _, d := range found {
		if d.Kind == rules.KindContract && d.IsLive() {
			return c.runWithin(ctx, caller, moment, d)
		}
	}
	return nil, cmp.Or(err, rules.Errorf(rules.ErrNotFound, "There is no such live contract. A contract is live once it has been approved."))
}

// runWithin returns the runs of live contracts once all have ended, or as they stand after a time.
func (c *Contracts) runWithin(ctx context.Context, caller rules.Caller, limit time.Duration, live ...rules.Document) ([]rules.Run, error) {
	runs, err := c.runs.RunDocuments(ctx, caller, live, 0)
	waiting, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for i := 0; i < len(runs) && err == nil; i++ {
		runs[i], err = c.runs.Await(waiting, caller, runs[i].ID)
	}
	return runs, err
}

// SchedulesOf lists the schedules that run a contract which the caller has been given.
func (c *Contracts) SchedulesOf(ctx context.Context, d rules.Document) (running []rules.Schedule, err error) {
	if !d.IsLive() {
		return nil, nil
	}
	all, err := c.schedules.listed(ctx)
	if err != nil || len(all) == 0 {
		return nil, err
	}
	settings, err := c.state.AllTableSettings(ctx)
	runs := c.runs.runsOf([]rules.Document{d})
	domains := lists.Map(runs, func(run rules.Run) string { return settings.Ownership(run.Table).Domain })
	for i := range all {
		for n := range runs {
			if all[i].Scope.Picks(runs[n].Suite, domains[n]) {
				running = append(running, all[i].Schedule)
				break
			}
		}
	}
	return running, err
}

// Schedule gives a contract a schedule of its own.
func (c *Contracts) Schedule(ctx context.Context, caller rules.Caller, id string, timing rules.Timing) (rules.Schedule, error) {
	d, err := c.reviews.GetOf(ctx, caller, rules.KindContract, id)
	if err != nil {
		return rules.Schedule{}, err
	}
	return c.schedules.Save(ctx, caller, rules.Schedule{Name: "Contract " + d.Current.Title, Timing: timing, Scope: rules.RunScope{Documents: []string{d.ID}}})
}
