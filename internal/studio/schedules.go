package studio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/timing"
	"dqstudio/store"
)

const mostInScope = 2000

// Schedules keeps the schedules, and starts their runs.
type Schedules struct {
	state  *store.State
	runs   *Runs
	tables *Tables
}

// Get returns one schedule, as the caller may see it.
func (s *Schedules) Get(ctx context.Context, caller rules.Caller, id string) (rules.Schedule, error) {
	schedule, err := s.state.Schedule(ctx, id)
	if err != nil {
		return schedule, err
	} else if schedule.Deleted {
		return rules.Schedule{}, rules.Errorf(rules.ErrNotFound, "This schedule has been deleted.")
	}
	view := s.viewOf(ctx, caller)
	if reached, err := view.reaches(schedule.Scope); !reached {
		return rules.Schedule{}, cmp.Or(err, rules.Errorf(rules.ErrForbidden, "You may not run any of this schedule's tables."))
	}
	return view.shown(schedule), nil
}

// Reach says what a schedule would run, of what the caller may.
func (s *Schedules) Reach(ctx context.Context, caller rules.Caller, schedule rules.Schedule) (reach rules.Reach, err error) {
	runs, settings, err := s.runs.runsIn(ctx, caller.Scopes(rules.MayRun), schedule.Scope)
	if err != nil {
		return reach, err
	}
	reach.IsPartial = !caller.Can(rules.MayRun, everywhere)
	var read rules.NamedTables
	seen := map[string]bool{}
	for _, run := range runs {
		reach.Suites = append(reach.Suites, run.Suite)
		if schedule.NewRowsOnly && settings[run.Table.Key()].Watch.NewRowsBy == "" && !slices.Contains(reach.Unmarked, run.Table) {
			reach.Unmarked = append(reach.Unmarked, run.Table)
		}
		for _, table := range run.Tables {
			if !seen[table.Key()] {
				seen[table.Key()], read = true, append(read, table)
			}
		}
	}
	reach.Missing, err = s.tables.MissingGrants(ctx, read)
	return reach, err
}

// Save adds a schedule that has no ID, or replaces the one whose Revision the caller saw.
func (s *Schedules) Save(ctx context.Context, caller rules.Caller, schedule rules.Schedule) (rules.Schedule, error) {
	if err := caller.RequireAdmin(); err != nil {
		return schedule, err
	}
	var stored rules.Schedule
	var err error
	if schedule.ID == "" {
		schedule.Head = rules.Head{ID: rules.NewID()}
	} else if stored, err = s.Get(ctx, caller, schedule.ID); err != nil {
		return schedule, err
	}
	for _, place := range schedule.Scope.Places {
		if !slices.Contains(stored.Scope.Places, place) {
			if err := s.mustExist(ctx, caller, place); err != nil {
				return schedule, err
			}
		}
	}
	return s.save(ctx, caller.Email, stored, schedule)
}

// mustExist keeps a mistyped name from making a schedule that silently runs nothing.
func (s *Schedules) mustExist(ctx context.Context, caller rules.Caller, place rules.TableName) error {
	if place.Table != "" {
		if err := s.tables.mustExist(ctx, place); err != nil {
			return rules.InvalidField("tables", "%v", err)
		}
		return nil
	}
	entries, unreachable := s.tables.entries(ctx, caller, rules.MayRun)
	if len(unreachable) == 0 && !slices.ContainsFunc(entries, func(entry rules.TableEntry) bool { return place.Scope().Covers(entry.Name.Scope()) }) {
		return rules.InvalidField("tables", "There is no catalog or schema %s that has tables.", place)
	}
	return nil
}

// Ensure keeps a schedule as an origin, such as a file that the operator gave at start, has it. If an
// admin has paused or deleted it, that stays so.
func (s *Schedules) Ensure(ctx context.Context, origin string, schedule rules.Schedule) error {
	schedule.ID = derivedID(origin, schedule.Name)
	stored, err := s.state.Schedule(ctx, schedule.ID)
	if err != nil && !errors.Is(err, rules.ErrNotFound) || stored.Deleted {
		return err
	}
	schedule.Revision, schedule.Paused = stored.Revision, stored.Paused
	_, err = s.save(ctx, origin, stored, schedule)
	return err
}

// SetPaused pauses or resumes a schedule. The times that pass meanwhile are not made up.
func (s *Schedules) SetPaused(ctx context.Context, caller rules.Caller, id string, paused bool) (rules.Schedule, error) {
	schedule, err := s.Get(ctx, caller, id)
	if err != nil {
		return schedule, err
	}
	schedule.Paused = paused
	return s.Save(ctx, caller, schedule)
}

// Delete removes a schedule. Its runs and its history stay.
func (s *Schedules) Delete(ctx context.Context, caller rules.Caller, id string) error {
	if err := caller.RequireAdmin(); err != nil {
		return err
	}
	schedule, err := s.Get(ctx, caller, id)
	if err != nil {
		return err
	}
	schedule.Deleted = true
	schedule.Record(entry(caller.Email, rules.ActionDelete, rules.SubjectSchedule, "Deleted the schedule "+schedule.Name))
	return s.state.SaveSchedule(ctx, schedule)
}

func (s *Schedules) save(ctx context.Context, actor string, stored, schedule rules.Schedule) (rules.Schedule, error) {
	clock, err := s.validate(ctx, &schedule)
	if err != nil {
		return schedule, err
	}
	schedule.NextAt, schedule.LastAt = stored.NextAt, stored.LastAt
	if reflect.DeepEqual(schedule, stored) {
		return schedule, nil
	}
	if schedule.Paused {
		schedule.NextAt = time.Time{}
	} else if stored.Paused || schedule.Timing != stored.Timing {
		schedule.NextAt = clock.Next(timeOf(ctx), timeOf(ctx))
	}
	action, summary := rules.ActionUpdate, fmt.Sprintf("Changed the schedule %s to: %s", schedule.Name, describeSchedule(schedule, clock))
	switch {
	case stored.ID == "":
		action, summary = rules.ActionCreate, fmt.Sprintf("Made the schedule %s: %s", schedule.Name, describeSchedule(schedule, clock))
	case schedule.Paused && !stored.Paused:
		summary = "Paused the schedule " + schedule.Name
	case stored.Paused && !schedule.Paused:
		summary = "Resumed the schedule " + schedule.Name
	}
	schedule.Record(entry(actor, action, rules.SubjectSchedule, summary))
	defer s.runs.wake.ring()
	err = s.state.SaveSchedule(ctx, schedule)
	schedule.Revision++
	return schedule, err
}

func describeSchedule(schedule rules.Schedule, clock timing.Clock) string {
	return clock.String() + "; " + schedule.Scope.String() + "; " + schedule.RowsJudged()
}

func (s *Schedules) validate(ctx context.Context, schedule *rules.Schedule) (clock timing.Clock, err error) {
	if schedule.Name, err = oneLine("name", schedule.Name); err != nil {
		return clock, err
	}
	switch scope := schedule.Scope; {
	case schedule.Name == "":
		return clock, rules.InvalidField("name", "Give the schedule a name.")
	case schedule.Sample < 0:
		return clock, rules.InvalidField("sample", "Give a number of rows, or 0 for every row.")
	case schedule.Sample > 0 && schedule.NewRowsOnly:
		return clock, rules.InvalidField("sample", "A schedule judges either a sample or the new rows, since a sample would leave some of those unjudged for good.")
	case len(scope.Places)+len(scope.Labels)+len(scope.Domains)+len(scope.Documents) > mostInScope:
		return clock, rules.Errorf(rules.ErrTooLarge, "A scope may list at most %d things. Name their schemas instead.", mostInScope)
	}
	if clock, err = timing.Parse(schedule.Timing); err != nil {
		return clock, err
	}
	schedule.Timing = clock.Timing
	others, err := s.listed(ctx)
	if slices.ContainsFunc(others, func(other *listedSchedule) bool {
		return other.ID != schedule.ID && strings.EqualFold(other.Name, schedule.Name)
	}) {
		return clock, &rules.Error{Kind: rules.ErrConflict, Message: "There is already a schedule of this name.", Problems: rules.Problems{{Field: "name", Message: "There is already a schedule of this name."}}}
	}
	return clock, err
}
