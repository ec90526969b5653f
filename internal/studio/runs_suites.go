package studio

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/store"
)

// watchedKind is a kind of document, other than a rule, whose live versions are run.
type watchedKind interface {
	// suites has one for each table that the live version covers, with its Table and any Owner, Labels
	// and WarnOnly. It does no I/O.
	suites(live rules.Document) []rules.Suite
	// clauses is what the live version asks of one of those tables. open finds only the tables that the
	// version was approved for.
	clauses(ctx context.Context, live rules.Document, table warehouse.Table, open warehouse.Opener) ([]clause, error)
}

// clause is a Rule for the table's scan or else a verdict, Judged, that its kind has reached by running SQL.
type clause struct {
	rules.Clause
	Rule   rules.Rule
	Judged *rules.CheckResult
	SQL    string
	// Settle, if it is set, may change the verdict on each check of Rule, from its counts.
	Settle func(*rules.CheckResult)
}

// runsOf returns a run, not yet started, for each suite that live documents make.
func (r *Runs) runsOf(live []rules.Document) (runs []rules.Run) {
	byTable := map[string]int{}
	for _, d := range live {
		version := d.Approved
		if d.Kind != rules.KindRule {
			for _, suite := range r.kinds[d.Kind].suites(d) {
				suite.Kind, suite.DocumentID, suite.Title, suite.Version = d.Kind, d.ID, version.Title, version.Number
				runs = append(runs, rules.Run{Table: suite.Table, Tables: rules.NamedTables{suite.Table}.With(version.Tables...), Suite: suite})
			}
			continue
		}
		if _, known := byTable[version.Table.Key()]; !known {
			byTable[version.Table.Key()] = len(runs)
			runs = append(runs, rules.Run{Table: version.Table, Suite: rules.Suite{Table: version.Table, Kind: rules.KindRule}})
		}
		run := &runs[byTable[version.Table.Key()]]
		run.Tables = run.Tables.With(version.Tables...)
		for _, label := range version.Labels {
			if !slices.Contains(run.Suite.Labels, label) {
				run.Suite.Labels = append(run.Suite.Labels, label)
			}
		}
	}
	slices.SortStableFunc(runs, func(a, b rules.Run) int { return strings.Compare(a.Suite.Key(), b.Suite.Key()) })
	return runs
}

// runsIn is runsOf for the suites that a scope picks, on the tables that lie in scopes.
func (r *Runs) runsIn(ctx context.Context, scopes []rules.Scope, scope rules.RunScope) ([]rules.Run, rules.SettingsByTable, error) {
	runs, err := r.runsAround(ctx, scopes, scope.Places)
	if err != nil {
		return nil, nil, err
	}
	settings, err := r.state.AllTableSettings(ctx)
	return slices.DeleteFunc(runs, func(run rules.Run) bool {
		return !scope.Picks(run.Suite, settings.Ownership(run.Table).Domain) ||
			!slices.ContainsFunc(scopes, func(allowed rules.Scope) bool { return allowed.Covers(run.Tables.Home()) })
	}), settings, err
}

// liveSuite is a suite's documents as they are when its run begins.
func (r *Runs) liveSuite(ctx context.Context, run *rules.Run) (live []rules.Document, err error) {
	if id := run.Suite.DocumentID; id != "" {
		var byID map[string]rules.Document
		if byID, err = r.state.DocumentsByID(ctx, []string{id}); byID[id].IsLive() {
			live = append(live, byID[id])
		}
	} else {
		var page rules.Page[rules.Document]
		page, err = r.state.Documents(ctx, store.DocumentQuery{
			Kind: rules.KindRule, Scopes: []rules.Scope{everywhere}, DocumentFilter: rules.DocumentFilter{Table: run.Table, Status: rules.StatusLive},
		})
		live = page.Items
	}
	if err != nil {
		return nil, err
	}
	for _, current := range r.runsOf(live) {
		if current.Suite.Key() == run.Suite.Key() {
			// The run stays where it was started, and its values need every table that it now reads.
			run.Suite, run.Tables = current.Suite, run.Tables.With(current.Tables...)
			return live, nil
		}
	}
	return nil, errNothingLive
}

var errNothingLive = rules.Errorf(rules.ErrConflict, "Its rules were retired while it waited.")

// clausesOf lists what a suite's documents ask of its table: the rules, and then what is already judged.
func (r *Runs) clausesOf(ctx context.Context, live []rules.Document, table warehouse.Table, open warehouse.Opener) (toRun, judged []clause, err error) {
	for _, d := range live {
		var clauses []clause
		if d.Kind == rules.KindRule {
			clauses = []clause{{Clause: rules.Clause{Key: d.ID, Title: d.Approved.Title, Owner: d.Approved.Owner}, Rule: r.rules.parse(d.Approved).rule}}
		} else if clauses, err = r.kinds[d.Kind].clauses(ctx, d, table, open); err != nil {
			return nil, nil, err
		}
		for _, c := range clauses {
			c.DocumentID, c.Version = d.ID, d.Approved.Number
			if c.Judged != nil {
				c.Dimension = cmp.Or(c.Dimension, rules.Validity)
				judged = append(judged, c)
			} else {
				c.Dimension = cmp.Or(c.Dimension, check.Dimension(c.Rule))
				toRun = append(toRun, c)
			}
		}
	}
	return toRun, judged, nil
}
