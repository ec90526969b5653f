package store

import (
	"context"
	"time"

	"dqstudio/rules"
)

var schedules = headTable[rules.Schedule]{
	head:    func(s *rules.Schedule) *rules.Head { return &s.Head },
	parts:   []Part{Schedules},
	partKey: func(s *rules.Schedule) string { return s.ID },
	table: table[rules.Schedule]{
		name:    "dq_schedule_configs",
		columns: []string{"id", "revision", "name", "timing", "run_scope", "sample_size", "new_rows_only", "paused", "deleted", "next_run_at", "last_run_at"},
		fields: func(s *rules.Schedule) []any {
			return []any{&s.ID, &s.Revision, &s.Name, jsonOf(&s.Timing), jsonOf(&s.Scope), &s.Sample, &s.NewRowsOnly, &s.Paused, &s.Deleted, micros{&s.NextAt}, micros{&s.LastAt}}
		},
	},
}

// Schedules returns those that have not been deleted: of up to 500 ids or, if none is given, all.
func (s *State) Schedules(ctx context.Context, ids ...string) ([]rules.Schedule, error) {
	var w where
	w.among("id", ids)
	w.and("NOT deleted")
	return schedules.read(ctx, s.db, w.String()+" ORDER BY id", w.args...)
}

// Schedule returns one schedule, deleted or not.
func (s *State) Schedule(ctx context.Context, id string) (rules.Schedule, error) {
	return schedules.get(ctx, s.db, "schedule", id)
}

// SaveSchedule stores a new or changed schedule.
func (s *State) SaveSchedule(ctx context.Context, schedule rules.Schedule) error {
	return schedules.save(ctx, s.db, schedule)
}

// AdvanceSchedule moves a schedule on from the time that was due, unless someone else has.
func (s *State) AdvanceSchedule(ctx context.Context, due rules.Schedule, now, next time.Time) error {
	return s.db.changing(ctx, schedules.parts, func(db database) ([]string, error) {
		return []string{due.ID}, db.exec(ctx, "UPDATE dq_schedule_configs SET last_run_at = ?, next_run_at = ? WHERE id = ? AND revision = ? AND next_run_at = ?",
			micros{&now}, micros{&next}, due.ID, due.Revision, micros{&due.NextAt})
	})
}
