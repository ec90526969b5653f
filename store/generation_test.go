package store

import (
	"testing"

	"dqstudio/internal/pgtest"
	"dqstudio/rules"
)

func TestADerivationLastsUntilAnyProcessChangesItsParts(t *testing.T) {
	for name, location := range map[string]func(testing.TB) string{"sqlite": testing.TB.TempDir, "postgres": pgtest.URL} {
		t.Run(name, func(t *testing.T) {
			shared := location(t)
			reader, writer := openAt(t, shared), openAt(t, shared)
			ctx, times := t.Context(), 0
			standing := must(writer.State.Standing(ctx, rules.Suite{Table: must(rules.ParseTableName("t"))}))
			comment, record := rules.Comment{Head: rules.Head{ID: "c"}}, rules.ExportRecord{Head: rules.Head{ID: "e"}}
			comment.Record(rules.AuditEntry{})
			record.Record(rules.AuditEntry{})
			save := func() { commit(t, writer, propose(rules.Document{}, "ann", content("t", "new"))) }
			approve := func() {
				commit(t, writer, take(propose(rules.Document{}, "ann", content("t", "new")), "ann", rules.ActionSubmit, rules.ActionApprove))
			}
			schedule := rules.Schedule{Head: rules.Head{ID: "s"}}
			schedule.Record(rules.AuditEntry{})
			for _, tt := range []struct {
				part    Part
				change  func()
				derived int
			}{
				{AnyDocuments, save, 2},
				{DocumentsOf(rules.KindRule), save, 2},
				{DocumentsOf(rules.KindContract), save, 1},
				{AnyLive, save, 1},
				{AnyLive, approve, 2},
				{LiveOf(rules.KindRule), approve, 2},
				{LiveOf(rules.KindContract), approve, 1},
				{Schedules, func() { succeed(t, writer.State.SaveSchedule(ctx, schedule)) }, 2},
				{Comments, func() { succeed(t, writer.State.SaveComment(ctx, comment)) }, 2},
				{ExportRecords, func() { succeed(t, writer.State.SaveExportRecord(ctx, record)) }, 2},
				{TableSettings, func() { assign(t, writer, must(rules.ParseTableName("t")), rules.Ownership{Owner: "ann"}) }, 2},
				{Standings, func() { succeed(t, writer.State.SaveStanding(ctx, standing)) }, 2},
				{Standings, func() { succeed(t, writer.State.DeleteStandings(ctx, []string{standing.ID})) }, 2},
			} {
				derivation := &Derivation[int]{From: []Part{tt.part}, Kept: 2}
				get := func(key string) int {
					return must(derivation.Get(ctx, reader.State, key, func() (int, error) { times++; return times, nil }))
				}
				times = 0
				get("mine")
				tt.change()
				get("mine")
				if got := get("mine"); got != tt.derived || get("theirs") == got {
					t.Errorf("%s: derived %d times, want %d, and once more for another key", tt.part, got, tt.derived)
				}
			}
		})
	}
}
