//go:build cgo && unix

package main

import (
	"context"
	"time"

	"dqstudio/rules"
)

// unsettle changes each part of the state as others' work would, and leaves every list as it was.
func (s *site) unsettle(ctx context.Context) error {
	b, state, table := &builder{site: s, ctx: ctx}, s.stored.State, tableOf(probed, 1)
	for _, kind := range []rules.Kind{rules.KindRule, rules.KindContract, rules.KindSchema, rules.KindPipeline} {
		for _, d := range b.firstOn(table, kind, rules.StatusApproved) {
			again := get(b, func() (rules.Document, error) {
				return d.Adopt(d.Current.Content, rules.Step{Actor: admin.Email, At: time.Now(), Seen: d.Current.Number})
			})
			b.do(func() error { return errOf(state.CommitDocuments(ctx, []rules.Document{again})) })
		}
	}
	touch := func(head *rules.Head) {
		head.Record(rules.AuditEntry{At: time.Now(), Actor: admin.Email, Action: rules.ActionUpdate, Summary: "Saved it again"})
	}
	for _, d := range b.firstOn(table, rules.KindRule, rules.StatusPending) {
		for _, comment := range get(b, func() ([]rules.Comment, error) { return state.Comments(ctx, d.ID) }) {
			touch(&comment.Head)
			b.do(func() error { return state.SaveComment(ctx, comment) })
		}
	}
	for _, record := range get(b, func() ([]rules.ExportRecord, error) { return state.ExportRecords(ctx, []rules.Scope{{}}, table.Key()) }) {
		touch(&record.Head)
		b.do(func() error { return state.SaveExportRecord(ctx, record) })
	}
	for _, settings := range get(b, func() (rules.SettingsByTable, error) { return state.TableSettings(ctx, table) }) {
		touch(&settings.Head)
		b.do(func() error { return state.SaveTableSettings(ctx, settings) })
	}
	schedule := get(b, func() (rules.Schedule, error) { return state.Schedule(ctx, s.fill.Replace("SCHEDULE")) })
	b.do(func() error { return state.AdvanceSchedule(ctx, schedule, schedule.LastAt, schedule.NextAt) })
	standing := get(b, func() (rules.Standing, error) { return state.Standing(ctx, rules.Suite{Table: table}) })
	b.do(func() error { return state.SaveStanding(ctx, standing) })
	return b.err
}

// firstOn returns the first document of a kind and status that is listed under a table, if there is one.
func (b *builder) firstOn(table rules.TableName, kind rules.Kind, status rules.Status) []rules.Document {
	return get(b, func() (rules.Page[rules.Document], error) {
		return b.Reviews.List(b.ctx, b.caller(admin), kind, rules.DocumentFilter{Table: table, Status: status, Paging: rules.Paging{Limit: 1}})
	}).Items
}
