//go:build cgo && unix

package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/static"
)

// findFixtures signs the timed people in, and finds what the probes name. What expires is made anew.
func (s *site) findFixtures(ctx context.Context) error {
	b := &builder{site: s, ctx: ctx}
	b.admin, s.tokens = b.caller(admin), map[string]string{}
	for _, person := range []rules.Person{admin, scoped} {
		s.tokens[person.Email] = get(b, func() (string, error) { return studio.OperatorToken(ctx, s.stored.State, person) })
	}
	document := func(kind rules.Kind, filter rules.DocumentFilter) rules.Document {
		filter.Table = cmp.Or(filter.Table, probedTable)
		return first(b, func() (rules.Page[rules.Document], error) { return s.Reviews.List(ctx, b.admin, kind, filter) })
	}
	rule := document(rules.KindRule, rules.DocumentFilter{Table: tableOf(probed, 1), Status: rules.StatusPending})
	contract, pipeline := document(rules.KindContract, rules.DocumentFilter{}), document(rules.KindPipeline, rules.DocumentFilter{})
	run := func(filter rules.RunFilter) rules.Run {
		filter.Table, filter.Kind = probedTable, rules.KindRule
		return first(b, func() (rules.Page[rules.Run], error) { return s.Runs.List(ctx, b.admin, filter) })
	}
	scheduled := run(rules.RunFilter{Type: rules.ScheduledRun})
	incident := first(b, func() (rules.Page[rules.Incident], error) {
		return s.Incidents.List(ctx, b.admin, rules.IncidentFilter{Table: probedTable})
	})
	names := []string{
		"TABLE", probedTable.String(), "GONE", goneTable.String(), "ASSETS", static.Load().Version,
		"RULE", rule.ID, "CONTRACT", contract.ID, "PIPELINE", pipeline.ID, "SCHEMA", document(rules.KindSchema, rules.DocumentFilter{}).ID,
		"RUN", run(rules.RunFilter{Type: rules.ManualRun}).ID, "SCHEDULE", scheduled.ScheduleID, "BATCH", scheduled.BatchID, "INCIDENT", incident.ID,
		"TARGET", first(b, asPage(func() ([]rules.ExportTarget, error) { return s.Exports.Targets(ctx, b.admin) })).ID,
		"TEMPLATE", first(b, asPage(func() ([]rules.Template, error) { return s.Library.List(ctx, b.admin) })).ID,
	}
	s.fill = strings.NewReplacer(names...)
	for _, task := range tasks {
		names = append(names, task.name, get(b, func() (string, error) { return s.finish(ctx, s.send(ctx, admin, task.line, task.body)) }))
	}
	profile := first(b, func() (rules.Page[rules.Profile], error) {
		return s.Profiles.History(ctx, b.admin, probedTable, rules.Paging{})
	})
	s.fill = strings.NewReplacer(append(names, "PROFILE", profile.ID)...)
	return b.err
}

// tasks have results that only the process which ran them knows.
var tasks = []struct{ name, line, body string }{
	{"PROFILING", "POST /api/v1/profiles", `{"table_fqn": "TABLE"}`},
	{"SUGGESTING", "POST /api/v1/suggestions/profile", `{"table_fqn": "TABLE"}`},
	{"DRAFTING", "POST /api/v1/contracts/from-table", `{"table_fqn": "TABLE"}`},
	{"COUNTING", "POST /api/v1/pipelines/PIPELINE/targets/target/counts", ""},
	{"TRYING", "POST /contracts/CONTRACT/try", ""},
}

func first[T any](b *builder, list func() (rules.Page[T], error)) (item T) {
	b.do(func() error {
		page, err := list()
		if err != nil || len(page.Items) == 0 {
			return cmp.Or(err, fmt.Errorf("the workspace has no %T to time", item))
		}
		item = page.Items[0]
		return nil
	})
	return item
}

func asPage[T any](list func() ([]T, error)) func() (rules.Page[T], error) {
	return func() (rules.Page[T], error) {
		items, err := list()
		return rules.Page[T]{Items: items}, err
	}
}
