package handlers

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/timing"
)

// ScheduleBody is what can be set of a schedule. An unknown field is refused, since a misspelt scope
// would run every table.
type ScheduleBody struct {
	Name  string `json:"name"`
	Cron  string `json:"cron,omitempty" doc:"Five fields, as in 0 6 * * MON."`
	Every string `json:"every,omitempty" doc:"In place of cron: an interval such as 15m, 6h or 1d."`
	Zone  string `json:"timezone,omitempty" doc:"UTC unless it is given."`
	RunScopeBody
	NewRowsOnly bool  `json:"new_rows_only" required:"false"`
	Paused      bool  `json:"paused" required:"false"`
	Revision    int64 `json:"revision,omitempty" doc:"In a PUT, the one that was read. A stale one is refused."`
}

// ScheduleResource is a schedule.
type ScheduleResource struct {
	ID string `json:"id" readOnly:"true"`
	ScheduleBody
	Description string      `json:"description" readOnly:"true"`
	NextRunAt   *time.Time  `json:"next_run_at" readOnly:"true" doc:"Null while it is paused."`
	Upcoming    []time.Time `json:"upcoming" readOnly:"true"`
	LastRunAt   time.Time   `json:"last_run_at,omitzero" readOnly:"true"`
	Reaches     *[]string   `json:"reaches,omitempty" readOnly:"true" doc:"After a save: what it would run as things stand."`
	Grants      []string    `json:"missing_grants,omitempty" readOnly:"true" doc:"After a save: the SQL that lets the studio read the tables that it cannot."`
}

func scheduleResource(schedule rules.Schedule) ScheduleResource {
	clock, _ := timing.Parse(schedule.Timing) // it was when it was saved
	resource := ScheduleResource{
		ID: schedule.ID, Description: clock.String(), Upcoming: clock.Upcoming(schedule.NextAt, 5), LastRunAt: schedule.LastAt,
		ScheduleBody: ScheduleBody{
			Name: schedule.Name, Cron: schedule.Cron, Zone: schedule.Zone, RunScopeBody: runScopeBody(schedule.Scope, schedule.Sample),
			NewRowsOnly: schedule.NewRowsOnly, Paused: schedule.Paused, Revision: schedule.Revision,
		},
	}
	if schedule.Cron == "" {
		resource.Every = timing.FormatLength(schedule.Every)
	}
	if !schedule.NextAt.IsZero() {
		resource.NextRunAt = &schedule.NextAt
	}
	return resource
}

type scheduleAnswer = answer[ScheduleResource]

func answerSchedule(schedule rules.Schedule, err error) (*scheduleAnswer, error) {
	if err != nil {
		return nil, err
	}
	return &scheduleAnswer{scheduleResource(schedule)}, nil
}

func (a api) addSchedules() {
	serveAs(a, http.StatusCreated, endpoint{"POST /schedules", rules.MayAdminister, "create-schedule", "Make a schedule"},
		func(ctx context.Context, caller rules.Caller, in *struct{ Body ScheduleResource }) (*scheduleAnswer, error) {
			return a.putSchedule(ctx, caller, rules.Schedule{}, in.Body.ScheduleBody)
		})
	serve(a, endpoint{"PUT /schedules/{id}", rules.MayAdminister, "replace-schedule", "Replace a schedule"},
		func(ctx context.Context, caller rules.Caller, in *struct {
			ByID
			Body ScheduleResource
		}) (*scheduleAnswer, error) {
			stored, err := a.Schedules.Get(ctx, caller, in.ID)
			if err != nil {
				return nil, err
			}
			return a.putSchedule(ctx, caller, stored, in.Body.ScheduleBody)
		})
	serve(a, endpoint{"GET /schedules", rules.MayRun, "list-schedules", "List the schedules"},
		func(ctx context.Context, caller rules.Caller, in *OptionalPaging) (*answer[List[ScheduleResource]], error) {
			schedules, err := a.Schedules.List(ctx, caller, rules.Search{Paging: in.parse()})
			return listOf(schedules, scheduleResource), err
		})
	serve(a, endpoint{"GET /schedules/{id}", rules.MayRun, "get-schedule", "Get a schedule"},
		func(ctx context.Context, caller rules.Caller, in *ByID) (*scheduleAnswer, error) {
			return answerSchedule(a.Schedules.Get(ctx, caller, in.ID))
		})
	serve(a, endpoint{"GET /schedules/{id}/history", rules.MayRun, "get-schedule-history", "List the changes to a schedule, oldest first"},
		func(ctx context.Context, caller rules.Caller, in *ByID) (*answer[List[rules.AuditEntry]], error) {
			schedule, err := a.Schedules.Get(ctx, caller, in.ID)
			if err != nil {
				return nil, err
			}
			history, err := a.Schedules.History(ctx, caller, schedule)
			return plainList(rules.Page[rules.AuditEntry]{Items: history}), err
		})
	serveAs(a, http.StatusNoContent, endpoint{"DELETE /schedules/{id}", rules.MayAdminister, "delete-schedule", "Delete a schedule"},
		func(ctx context.Context, caller rules.Caller, in *ByID) (*struct{}, error) {
			return &struct{}{}, a.Schedules.Delete(ctx, caller, in.ID)
		})
	for verb, summary := range map[string]string{"pause": "Pause a schedule", "resume": "Resume a schedule"} {
		serve(a, endpoint{"POST /schedules/{id}/" + verb, rules.MayAdminister, verb + "-schedule", summary},
			func(ctx context.Context, caller rules.Caller, in *ByID) (*scheduleAnswer, error) {
				return answerSchedule(a.Schedules.SetPaused(ctx, caller, in.ID, verb == "pause"))
			})
	}
	serve(a, endpoint{"POST /schedules/{id}/run", rules.MayRun, "run-schedule", "Run a schedule now"},
		func(ctx context.Context, caller rules.Caller, in *ByID) (*answer[List[RunResource]], error) {
			runs, err := a.Schedules.RunNow(ctx, caller, in.ID)
			return wholeList(runs, runResource), err
		})
}

// plainList is listOf for items that are sent as they are.
func plainList[T any](page rules.Page[T]) *answer[List[T]] {
	return listOf(page, func(item T) T { return item })
}

func (a api) putSchedule(ctx context.Context, caller rules.Caller, schedule rules.Schedule, body ScheduleBody) (*scheduleAnswer, error) {
	scope, err := body.parse()
	if err != nil {
		return nil, err
	}
	schedule.Name, schedule.Timing, schedule.Scope = body.Name, rules.Timing{Cron: body.Cron, Zone: body.Zone}, schedule.Scope.MovedTo(scope)
	schedule.Sample, schedule.NewRowsOnly, schedule.Paused, schedule.Revision = body.Sample, body.NewRowsOnly, body.Paused, cmp.Or(body.Revision, schedule.Revision)
	if body.Every != "" {
		if schedule.Every, err = timing.ParseLength("every", body.Every); err != nil {
			return nil, err
		}
	}
	if schedule, err = a.Schedules.Save(ctx, caller, schedule); err != nil {
		return nil, err
	}
	// It is saved whether or not the grants can be looked up, and its page tries again.
	reach, _ := a.Schedules.Reach(ctx, caller, schedule)
	saved := scheduleResource(schedule)
	saved.Reaches = new(lists.Map(reach.Suites, rules.Suite.String))
	saved.Grants = lists.Map(reach.Missing, func(grant rules.MissingGrant) string { return grant.Statement })
	return &scheduleAnswer{saved}, nil
}
