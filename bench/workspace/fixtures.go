//go:build cgo && unix

package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/contract/registry"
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
	task := func(start func() (rules.Run, error)) string {
		started := get(b, start)
		return get(b, func() (rules.Run, error) { return s.await(ctx, b.admin, started) }).ID
	}
	profiling := studio.ProfileRequest{Tables: []rules.TableName{probedTable}}
	names := []string{
		"TABLE", probedTable.String(), "GONE", goneTable.String(), "ASSETS", static.Load().Version,
		"RULE", rule.ID, "CONTRACT", contract.ID, "PIPELINE", pipeline.ID, "SCHEMA", document(rules.KindSchema, rules.DocumentFilter{}).ID,
		"RUN", run(rules.RunFilter{Type: rules.ManualRun}).ID, "SCHEDULE", scheduled.ScheduleID, "BATCH", scheduled.BatchID, "INCIDENT", incident.ID,
		"TARGET", first(b, asPage(func() ([]rules.ExportTarget, error) { return s.Exports.Targets(ctx, b.admin) })).ID,
		"TEMPLATE", first(b, asPage(func() ([]rules.Template, error) { return s.Library.List(ctx, b.admin) })).ID,
		"PROFILING", task(func() (rules.Run, error) { return s.Profiles.Start(ctx, b.admin, profiling) }),
		"PROFILE", first(b, func() (rules.Page[rules.Profile], error) {
			return s.Profiles.History(ctx, b.admin, probedTable, rules.Paging{})
		}).ID,
		"SUGGESTING", task(func() (rules.Run, error) { return s.Suggestions.FromProfiles(ctx, b.admin, profiling) }),
		"DRAFTING", task(func() (rules.Run, error) { return s.Contracts.StartDraft(ctx, b.admin, probedTable) }),
		"COUNTING", task(func() (rules.Run, error) { return s.Pipelines.Count(ctx, b.admin, pipeline.Current, "target") }),
		"TRYING", task(func() (rules.Run, error) {
			return s.Contracts.Try(ctx, b.admin, []registry.Registered{s.Contracts.Read(contract.Current)})
		}),
	}
	s.fill = strings.NewReplacer(names...)
	return b.err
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
