//go:build cgo && unix

package main

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"time"

	"dqstudio/rules"
	"dqstudio/store"
)

// runPair is a real run that passed, and one that did not.
type runPair struct{ passed, failed rules.Run }

// playHistory gives each suite a run on each of the last days, and the incidents and standing that follow.
func (b *builder) playHistory() {
	var ofRules, ofContract runPair
	ofRules.passed, ofContract.passed = b.runProbed(false)
	ofRules.failed, ofContract.failed = b.runProbed(true)
	metrics := get(b, func() ([]rules.MetricRow, error) { return b.stored.Results.Metrics(b.ctx, []string{ofRules.passed.ID}) })
	for _, schema := range b.schemas() {
		var past history
		for i := range withRules {
			table := tableOf(schema, i)
			b.replay(&past, i, b.copyRuns(ofRules, table, b.live[table]), metrics)
			if i < withDocuments {
				b.replay(&past, i, b.copyRuns(ofContract, table, []rules.Document{b.contracts[table]}), metrics)
			}
		}
		b.do(func() error { return b.stored.State.AddRun(b.ctx, past.runs...) })
		b.do(func() error { return b.stored.State.SaveIncidents(b.ctx, past.incidents...) })
		b.do(func() error { return b.stored.State.AddNotices(b.ctx, past.notices...) })
		b.do(func() error { return b.stored.State.AddDeliveries(b.ctx, past.deliveries...) })
	}
	b.do(b.copyResults)
}

// runProbed really runs the probed table's rules, and then its contract.
func (b *builder) runProbed(faulty bool) (ofRules, ofContract rules.Run) {
	b.do(func() error { return writeTable(b.tables(), probedTable, faulty) })
	runs := get(b, func() ([]rules.Run, error) {
		return b.Runs.RunScope(b.ctx, b.admin, rules.RunScope{Places: []rules.TableName{probedTable}}, 0)
	})
	finished := func(i int) rules.Run {
		return get(b, func() (rules.Run, error) { return b.await(b.ctx, b.admin, runs[i]) })
	}
	return finished(0), finished(1)
}

// copyRuns makes a pair of runs those of another table's documents.
func (b *builder) copyRuns(pair runPair, table rules.TableName, documents []rules.Document) runPair {
	copyOf := func(run rules.Run) rules.Run {
		run = moved(b, run, table)
		if b.err != nil {
			return run
		}
		if run.Suite.DocumentID != "" {
			run.Suite.DocumentID = documents[0].ID
		} else if outcome := run.Outcome; len(documents) < len(outcome.Clauses) { // each rule is one check
			outcome.Clauses, outcome.Result.Checks = outcome.Clauses[:len(documents)], outcome.Result.Checks[:len(documents)]
		}
		for i := range run.Outcome.Clauses {
			clause := &run.Outcome.Clauses[i]
			if clause.DocumentID = run.Suite.DocumentID; clause.DocumentID == "" {
				clause.Key, clause.DocumentID = documents[i].ID, documents[i].ID
			}
		}
		run.Type, run.ScheduleID, run.StartedBy = rules.ScheduledRun, b.schedules[table.Schema], "All of "+table.Schema
		run.Outcome.Quarantine = rules.Quarantine{}
		return run
	}
	return runPair{copyOf(pair.passed), copyOf(pair.failed)}
}

// history is what a schema's runs leave behind.
type history struct {
	runs       []rules.Run
	incidents  []rules.Incident
	notices    []rules.Notice
	deliveries []rules.Delivery
}

// replay plays the days of a suite on a schema's i-th table, each of which failed on one of them. The
// ids of a suite's runs differ only in their last two digits, which say how many days ago it was.
func (b *builder) replay(past *history, i int, pair runPair, metrics []rules.MetricRow) {
	var run rules.Run
	var open []rules.Incident
	stem, standing := rules.NewID()[:14], rules.Standing{Head: rules.Head{ID: pair.passed.Suite.Key()}}
	for ago := days - 1; ago >= 0 && b.err == nil; ago-- {
		if run = pair.passed; ago == 2+i%(days-2) || ago == 0 && failsToday(i) && run.Table != probedTable {
			run = pair.failed
		}
		at := time.Now().AddDate(0, 0, -ago).Add(-time.Hour).Truncate(time.Microsecond)
		run.ID, run.BatchID = fmt.Sprintf("%s%02d", stem, ago), fmt.Sprintf("%.14s%02d", run.ScheduleID, ago)
		run.StartedAt, run.BeganAt, run.FinishedAt = at, at, at.Add(time.Second)
		past.runs, standing = append(past.runs, run), standing.After(run, time.UTC)
		open = past.takeIn(run, open)
	}
	past.incidents = append(past.incidents, open...)
	if run.Table != probedTable { // whose real runs came later
		b.do(func() error { return b.stored.State.SaveStanding(b.ctx, standing) })
	}
	for n := range metrics {
		metrics[n].ID, metrics[n].RunID, metrics[n].Input = fmt.Sprintf("%s-%03d", run.ID, n), run.ID, run.Table.String()
	}
	b.do(func() error { return b.stored.Results.AddRecord(b.ctx, run, *run.Outcome, metrics) })
}

// takeIn returns the incidents that are open after a run, and keeps the others.
func (h *history) takeIn(run rules.Run, before []rules.Incident) (open []rules.Incident) {
	owner := team(run.Table.Schema)
	for _, incident := range rules.IncidentsAfter(run, before, owner, false) {
		if incident.IsClosed() {
			h.incidents = append(h.incidents, incident)
		} else {
			incident.ID = rules.NewID()
			open = append(open, incident)
		}
	}
	if len(open) > 0 {
		message := rules.RunMessage(run, []rules.Finding{open[0].Finding}, nil, len(open))
		h.deliveries = append(h.deliveries, rules.Delivery{
			Head: rules.Head{ID: run.ID}, Channel: "chat", Message: message, Status: rules.DeliverySent, Attempts: 1, CreatedAt: run.FinishedAt,
		})
		h.notices = append(h.notices, rules.Notice{
			ID: run.ID, Topic: rules.TopicIncident, To: []string{owner}, Home: run.Tables.Home(), Subject: message.Subject, Path: message.Path, At: run.FinishedAt,
		})
	}
	return open
}

// copyResults gives each earlier run the outcome and metrics of its suite's last. In SQL that takes
// seconds, where a transaction for each run would take minutes.
func (b *builder) copyResults() error {
	db, err := sql.Open("sqlite", filepath.Join(b.state(), store.SQLiteFile))
	if err != nil {
		return err
	}
	defer db.Close()
	const earlier = " WHERE r.run_type = 'scheduled' AND r.id NOT LIKE '%00' ORDER BY r.id;"
	_, err = db.ExecContext(b.ctx, `PRAGMA busy_timeout = 30000; PRAGMA cache_size = -200000;
		INSERT INTO dq_run_results (id, outcome, expires_at, created_at) SELECT r.id, o.outcome, 0, r.started_at
		FROM dq_validation_runs r JOIN dq_run_results o ON o.id = substr(r.id, 1, 14) || '00'`+earlier+`
		INSERT INTO dq_metrics SELECT r.id || substr(m.id, 17), r.id, run_name, input_location, output_location, quarantine_location, checks_location,
			rule_set_fingerprint, metric_name, metric_value, r.started_at, error_column_name, warning_column_name, user_metadata
		FROM dq_validation_runs r JOIN dq_metrics m ON m.run_id = substr(r.id, 1, 14) || '00'`+earlier)
	return err
}
