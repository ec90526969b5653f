package studio

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/formats"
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
func contractDocumentID(id string) string { return digest("contract " + id)[:16] }

// ContractFilter narrows the list of contracts.
type ContractFilter struct {
	rules.DocumentFilter
	Format contract.Format
}

func contractQuery(caller rules.Caller, filter ContractFilter) store.DocumentQuery {
	query := store.DocumentQuery{Kind: rules.KindContract, Scopes: caller.Scopes(rules.MayView), DocumentFilter: filter.DocumentFilter}
	if !filter.Table.IsZero() { // Any of its tables, and not only the first.
		query.Table, query.Label = rules.TableName{}, registry.LabelTable+"="+filter.Table.Key()
	} else if filter.Format != "" {
		query.Label = registry.LabelFormat + "=" + string(filter.Format)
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

// Get returns a contract's document, by its id in the studio or by its own.
func (c *Contracts) Get(ctx context.Context, caller rules.Caller, id string) (rules.Document, error) {
	d, err := c.reviews.Get(ctx, caller, id)
	if errors.Is(err, rules.ErrNotFound) {
		d, err = c.reviews.Get(ctx, caller, contractDocumentID(id))
	}
	if errors.Is(err, rules.ErrNotFound) || err == nil && d.Kind != rules.KindContract {
		return rules.Document{}, rules.Errorf(rules.ErrNotFound, "There is no such contract.")
	}
	return d, err
}

// Version is Get with one version of the contract; 0 is the current one.
func (c *Contracts) Version(ctx context.Context, caller rules.Caller, id string, number int) (rules.Document, rules.Version, error) {
	d, err := c.Get(ctx, caller, id)
	if err != nil {
		return d, d.Current, err
	}
	version, err := c.reviews.version(ctx, d, number)
	return d, version, err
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
func (c *Contracts) SchedulesOf(ctx context.Context, d rules.Document) ([]rules.Schedule, error) {
	if !d.IsLive() {
		return nil, nil
	}
	all, err := c.schedules.List(ctx, folderKeeper)
	if err != nil || len(all) == 0 {
		return nil, err
	}
	settings, err := c.state.AllTableSettings(ctx)
	runs := c.runs.runsOf([]rules.Document{d})
	return slices.DeleteFunc(all, func(schedule rules.Schedule) bool {
		return !slices.ContainsFunc(runs, func(run rules.Run) bool { return schedule.Scope.Picks(run.Suite, settings.Ownership(run.Table).Domain) })
	}), err
}

// Schedule gives a contract a schedule of its own.
func (c *Contracts) Schedule(ctx context.Context, caller rules.Caller, id string, timing rules.Timing) (rules.Schedule, error) {
	d, err := c.Get(ctx, caller, id)
	if err != nil {
		return rules.Schedule{}, err
	}
	return c.schedules.Save(ctx, caller, rules.Schedule{Name: "Contract " + d.Current.Title, Timing: timing, Scope: rules.RunScope{Documents: []string{d.ID}}})
}

// TrialPath is where a trial's ledger is drawn.
const TrialPath = "/contract-trials"

// maxTrials is how many contracts of a file one trial runs.
const maxTrials = 25

// Try runs contracts on every row with the caller's own rights, without history or alerts.
func (c *Contracts) Try(ctx context.Context, caller rules.Caller, contracts []registry.Registered) (rules.Run, error) {
	contracts = contracts[:min(len(contracts), maxTrials)]
	var named rules.NamedTables
	for _, read := range contracts {
		content, err := read.Content()
		if err != nil {
			return rules.Run{}, err
		}
		named = named.With(content.Tables...)
	}
	if len(named) == 0 {
		return rules.Run{}, rules.Errorf(rules.ErrInvalid, "There is no contract to try.")
	} else if err := caller.RequireOnAll(rules.MayRead, named); err != nil {
		return rules.Run{}, err
	}
	work := task{Title: "Checking every clause", Table: named[0], Tables: named, ResultPath: TrialPath}
	return startTask(ctx, c.runs, caller, work, func(ctx context.Context, extent extent) (trials []registry.Trial, err error) {
		for i, read := range contracts {
			trial := registry.Trial{Body: read.Body()}
			for _, promised := range read.Tables {
				result, examples, err := c.tryTable(ctx, caller, read, promised)
				if err != nil {
					return nil, err
				}
				trial.Results, trial.Examples = append(trial.Results, result), append(trial.Examples, examples)
			}
			trials = append(trials, trial)
			extent.progress(float64(i+1) / float64(len(contracts)))
		}
		return trials, nil
	})
}

func (c *Contracts) tryTable(ctx context.Context, caller rules.Caller, read registry.Registered, promised contract.Table) (rules.Result, rules.Rows, error) {
	name := read.TableFor(promised.Location)
	table, err := c.tables.read(ctx, caller, name)
	if errors.Is(err, rules.ErrNotFound) || errors.Is(err, rules.ErrInvalid) {
		return promised.Unrun(err.Error()), rules.Rows{}, nil
	} else if err != nil {
		return rules.Result{}, rules.Rows{}, err
	}
	result, examples, err := c.tables.runner.RunContract(ctx, contractRequest(read, promised, table, c.tables.openerFor(caller, name)))
	mask := c.tables.masking.forTrial(ctx, read)
	mask.Checks(result.Checks)
	mask.Rows(&examples)
	return result, examples, maskError(mask, err, name)
}

// Trials returns what Try has found.
func (c *Contracts) Trials(ctx context.Context, caller rules.Caller, runID string) ([]registry.Trial, error) {
	_, trials, err := taskResult[[]registry.Trial](ctx, c.runs, caller, runID)
	return trials, err
}

// ContractFile is a contract as a file to download.
type ContractFile struct {
	Filename string             `json:"filename"`
	Text     string             `json:"text"`
	Omitted  []contract.LeftOut `json:"omitted,omitempty"`
	// Problems are what a draft could not understand.
	Problems rules.Problems `json:"problems,omitempty"`
}

// Noted is the text under a comment for each clause that it leaves out.
func (f ContractFile) Noted() string {
	var notes strings.Builder
	for _, omission := range f.Omitted {
		notes.WriteString("# " + strings.Join(strings.Fields(omission.String()), " ") + "\n")
	}
	return notes.String() + f.Text
}

func contractFilename(id string, format contract.Format) string {
	return notInTableName.ReplaceAllString(strings.ToLower(id), "_") + "." + string(format) + ".yaml"
}

// ExportDQX is the format of a contract's rules, as a DQX checks file.
const ExportDQX contract.Format = "dqx"

// Export spells a version in a format; "" is its own, in which it comes back as it was written.
func (c *Contracts) Export(version rules.Version, to contract.Format) (file ContractFile, err error) {
	read := c.Read(version)
	whole := formats.File{Format: read.Format, Entries: []formats.Entry{{
		Contract: func() contract.Contract { return read.Contract }, Text: func() string { return read.Text },
	}}}
	if to = cmp.Or(to, read.Format); to == ExportDQX {
		file.Text, file.Omitted = whole.Rules(contract.RuleOptions{Locate: read.Locate})
	} else {
		file.Text, file.Omitted, err = whole.Export(to)
	}
	file.Filename = contractFilename(read.ID, to)
	return file, err
}
