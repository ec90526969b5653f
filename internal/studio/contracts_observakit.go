package studio

import (
	"context"
	"crypto/subtle"
	"errors"
	"maps"
	"path"
	"slices"
	"time"

	"dqstudio/internal/auth"
	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/contract/observakit"
	"dqstudio/rules/contract/registry"
	"dqstudio/rules/lists"
)

// keyCaller may run every contract and see its results, values and all, as in ObservaKit. It is
// let in on ObservaKit's two routes only.
var keyCaller = rules.Caller{Email: "OBSERVAKIT_API_KEY", Grants: []rules.RoleMapping{{Role: rules.RoleRunner}, {Role: rules.RoleAuthor}}}

// KeyHolder finds who sent an X-API-Key, and the context in which their tables are read.
func (c *Contracts) KeyHolder(ctx context.Context, key string) (context.Context, rules.Caller, error) {
	if c.apiKey != "" && subtle.ConstantTimeCompare([]byte(auth.Hash(key)), []byte(auth.Hash(c.apiKey))) == 1 {
		return warehouse.AsApp(ctx), keyCaller, nil
	}
	caller, err := c.access.Authenticate(ctx, rules.APIToken, key)
	if errors.Is(err, rules.ErrNotSignedIn) {
		err = rules.Errorf(rules.ErrForbidden, "Send the header X-API-Key with one of the studio's tokens, or the value of OBSERVAKIT_API_KEY.")
	}
	return ctx, caller, err
}

// validateWithin is just short of where proxies cut a request.
const validateWithin = 110 * time.Second

// Validate runs the live contracts that the caller may run, or the one with an id, and waits for
// their results. It reports whether there is any live contract at all.
func (c *Contracts) Validate(ctx context.Context, caller rules.Caller, id string) (_ []observakit.Result, anyLive bool, err error) {
	if !caller.CanSomewhere(rules.MayRun) {
		return nil, false, caller.Require(rules.MayRun, everywhere)
	}
	if err := c.readFolder(ctx, 0); err != nil {
		return nil, false, err
	}
	query := contractQuery(caller, ContractFilter{DocumentFilter: rules.DocumentFilter{Status: rules.StatusLive}})
	query.Scopes = caller.Scopes(rules.MayRun)
	live, err := c.state.Documents(ctx, query)
	if err != nil {
		return nil, false, err
	}
	wanted, broken := c.withoutBroken(caller, live.Items, id)
	runs, err := c.runWithin(ctx, caller, validateWithin, wanted...)
	if err != nil {
		return nil, false, err
	} else if slices.ContainsFunc(runs, func(run rules.Run) bool { return run.Status == rules.RunRunning }) {
		return nil, false, rules.Errorf(rules.ErrBusy, "The contracts are still running. Their results will be at GET /contracts/results.")
	}
	results, err := c.resultsOf(ctx, runs)
	return append(results, broken...), len(live.Items)+len(broken) > 0, err
}

// withoutBroken returns the contracts that an id picks, and a failed result for each file of the
// folder that gives no contract. That takes the place of whatever the file last held.
func (c *Contracts) withoutBroken(caller rules.Caller, live []rules.Document, id string) (wanted []rules.Document, broken []observakit.Result) {
	c.folder.mu.Lock()
	defer c.folder.mu.Unlock()
	unread := maps.Clone(c.folder.unread)
	for _, d := range live {
		_, settings := registry.Split(d.Approved.Body)
		own := registry.Label(d.Approved.Labels, registry.LabelID)
		switch problem, isStale := c.folder.unread[settings.File]; {
		case id != "" && own != id:
		case isStale && d.Source == rules.SourceFolder:
			broken = append(broken, observakit.Broken(own, settings.File, problem))
			delete(unread, settings.File)
		default:
			wanted = append(wanted, d)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(unread)) {
		name := path.Base(file)
		if caller.Can(rules.MayRun, everywhere) && (id == "" || len(wanted) == 0 && (id == name || id+path.Ext(name) == name)) {
			broken = append(broken, observakit.Broken(name, file, unread[file]))
		}
	}
	return wanted, broken
}

// Results returns the finished runs of contracts, newest first. A table is named as its contract has it.
func (c *Contracts) Results(ctx context.Context, caller rules.Caller, id, table string, limit int) ([]observakit.Result, error) {
	const mostPages = 20
	if !caller.CanSomewhere(rules.MaySeeRuns) {
		return nil, caller.Require(rules.MaySeeRuns, everywhere)
	}
	filter := rules.RunFilter{Kind: rules.KindContract, Outcomes: true, Paging: rules.Paging{Limit: max(limit, 100)}}
	if id != "" {
		filter.DocumentID = contractDocumentID(id)
	}
	if table != "" {
		mapped, err := c.mappedTable(ctx, table)
		if err != nil {
			return nil, err
		}
		filter.Table = mapped
	}
	var runs []rules.Run
	for range mostPages {
		page, err := c.runs.List(ctx, caller, filter)
		if err != nil {
			return nil, err
		}
		runs = append(runs, slices.DeleteFunc(page.Items, func(run rules.Run) bool {
			isFinished := run.Status == rules.RunSuccess || run.Status == rules.RunFailed
			return !isFinished || table != "" && registry.Label(run.Suite.Labels, labelContractTable) != table && run.Table.String() != table
		})...)
		filter.Cursor = page.Next
		if page.Next == "" || len(runs) >= limit {
			break
		}
	}
	return c.resultsOf(ctx, runs[:min(len(runs), limit)])
}

// mappedTable returns the one table that contracts mean by a name, or the zero name if there are several or none.
func (c *Contracts) mappedTable(ctx context.Context, name string) (rules.TableName, error) {
	parts := append([]string{""}, rules.SplitName(name)...)
	page, err := c.List(ctx, folderKeeper, ContractFilter{DocumentFilter: rules.DocumentFilter{Text: parts[len(parts)-1], Status: rules.StatusLive}})
	var tables rules.NamedTables
	for _, d := range page.Items {
		_, settings := registry.Split(d.Approved.Body)
		if table, ok := settings.Mapped(name); ok {
			tables = tables.With(table)
		}
	}
	if len(tables) != 1 {
		return rules.TableName{}, err
	}
	return tables[0], err
}

// resultsOf puts each run's checks in the order of the clauses, where its contract still has them.
func (c *Contracts) resultsOf(ctx context.Context, runs []rules.Run) ([]observakit.Result, error) {
	ids := lists.Map(runs, func(run rules.Run) string { return run.Suite.DocumentID })
	documents, err := c.state.DocumentsByID(ctx, lists.Set(ids))
	return lists.Map(runs, func(run rules.Run) observakit.Result {
		promised, _ := c.Read(documents[run.Suite.DocumentID].Approved).Promised(run.Table)
		entries := observakit.Unreadable(promised, run.Error)
		if run.Outcome != nil {
			entries = append(observakit.Entries(promised.InOrder(run.Outcome.Result.Checks)), observakit.Rejected(run.Outcome.Result)...)
		}
		label := func(key string) string { return registry.Label(run.Suite.Labels, key) }
		return observakit.NewResult(label(labelContract), label(labelContractVersion), label(labelContractTable), entries, run.StartedAt)
	}), err
}
