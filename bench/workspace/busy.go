//go:build cgo && unix

package main

import (
	"context"
	"time"

	"dqstudio/rules"
)

// mostVersions is where a document is only approved again. A run would otherwise leave it thousands.
const mostVersions = 100

func record(head *rules.Head, action rules.Action) {
	head.Record(rules.AuditEntry{At: time.Now(), Actor: admin.Email, Action: action, Summary: "Did it again"})
}

// unsettle changes each part of the state as others' work would, and leaves every list as it was.
func (s *site) unsettle(ctx context.Context) error {
	b, state, table := &builder{site: s, ctx: ctx}, s.stored.State, tableOf(probed, 1)
	for _, kind := range []rules.Kind{rules.KindRule, rules.KindContract, rules.KindSchema, rules.KindPipeline} {
		for _, d := range b.firstOn(table, kind, rules.StatusApproved) {
			if d.Current.Number < mostVersions {
				d = get(b, func() (rules.Document, error) {
					return d.Adopt(d.Current.Content, rules.Step{Actor: admin.Email, At: time.Now(), Seen: d.Current.Number})
				})
			} else {
				record(&d.Head, rules.ActionApprove)
			}
			b.do(func() error { return errOf(state.CommitDocuments(ctx, []rules.Document{d})) })
		}
	}
	for _, d := range b.firstOn(table, rules.KindRule, rules.StatusPending) {
		for _, comment := range get(b, func() ([]rules.Comment, error) { return state.Comments(ctx, d.ID) }) {
			record(&comment.Head, rules.ActionUpdate)
			b.do(func() error { return state.SaveComment(ctx, comment) })
		}
	}
	for _, exported := range get(b, func() ([]rules.ExportRecord, error) { return state.ExportRecords(ctx, []rules.Scope{{}}, table.Key()) }) {
		record(&exported.Head, rules.ActionUpdate)
		b.do(func() error { return state.SaveExportRecord(ctx, exported) })
	}
	for _, settings := range get(b, func() (rules.SettingsByTable, error) { return state.TableSettings(ctx, table) }) {
		record(&settings.Head, rules.ActionUpdate)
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
