package handlers

import (
	"time"

	"github.com/labstack/echo/v4"

	"dqstudio/rules"
	"dqstudio/rules/timing"
	"dqstudio/views"
)

func (s *Server) listSchedules(c echo.Context) error {
	ctx, caller := who(c)
	schedules, err := s.Schedules.List(ctx, caller, rules.Search{Text: c.QueryParam("q"), Paging: paging(c)})
	if err != nil {
		return err
	}
	return s.render(c, views.Schedules(schedules, c.QueryParams()))
}

func (s *Server) scheduleInPath(c echo.Context) (rules.Schedule, error) {
	ctx, caller := who(c)
	return s.Schedules.Get(ctx, caller, c.Param("id"))
}

func (s *Server) showSchedule(c echo.Context) error {
	ctx, caller := who(c)
	schedule, err := s.scheduleInPath(c)
	if err != nil {
		return err
	}
	history, err := s.Schedules.History(ctx, caller, schedule)
	if err != nil {
		return err
	}
	runs, err := s.Runs.List(ctx, caller, rules.RunFilter{ScheduleID: schedule.ID, Paging: rules.Paging{Limit: 10}})
	if err != nil {
		return err
	}
	return s.render(c, views.Schedule(schedule, history, runs.Items))
}

func (s *Server) showReach(c echo.Context) error {
	ctx, caller := who(c)
	schedule, err := s.scheduleInPath(c)
	if err != nil {
		return err
	}
	reach, err := s.Schedules.Reach(ctx, caller, schedule)
	return s.renderPart(c, views.Reach(reach), err)
}

func (s *Server) showNewSchedule(c echo.Context) error {
	schedule := rules.Schedule{Timing: rules.Timing{Cron: "0 6 * * *", Zone: s.zone(c).String()}}
	if table, err := rules.ParseTableName(c.QueryParam("table")); err == nil {
		schedule.Scope.Places = []rules.TableName{table}
	}
	return s.renderScheduleForm(c, schedule)
}

func (s *Server) editSchedule(c echo.Context) error {
	schedule, err := s.scheduleInPath(c)
	if err != nil {
		return err
	}
	return s.renderScheduleForm(c, schedule)
}

func (s *Server) renderScheduleForm(c echo.Context, schedule rules.Schedule) error {
	ctx, caller := who(c)
	offered, err := s.Runs.Runnable(ctx, caller, "")
	if err != nil {
		return err
	}
	return s.render(c, views.ScheduleForm(schedule, offered))
}

func timingInForm(c echo.Context) (rules.Timing, error) {
	return timing.Form{
		Repeat: c.FormValue("repeat"), Minute: c.FormValue("minute"), Time: c.FormValue("time"), Weekdays: values(c, "weekday"),
		Day: c.FormValue("day"), Every: c.FormValue("every"), Cron: c.FormValue("cron"), Zone: c.FormValue("timezone"),
	}.Timing()
}

func (s *Server) previewSchedule(c echo.Context) error {
	var clock timing.Clock
	given, err := timingInForm(c)
	if err == nil {
		clock, err = timing.Parse(given)
	}
	if err != nil {
		return s.render(c, views.TimingProblems(rules.ProblemsOf(err)))
	}
	return s.render(c, views.Upcoming(clock, clock.Next(time.Now(), time.Now())))
}

func (s *Server) saveSchedule(c echo.Context) (err error) {
	ctx, caller := who(c)
	var schedule rules.Schedule
	if id := c.FormValue("id"); id != "" {
		if schedule, err = s.Schedules.Get(ctx, caller, id); err != nil {
			return err
		}
	}
	schedule.Revision, schedule.Name, schedule.NewRowsOnly = int64(numberValue(c, "revision")), c.FormValue("name"), c.FormValue("rows") == "new"
	if schedule.Timing, err = timingInForm(c); err != nil {
		return err
	}
	scope, err := scopeInForm(c)
	if err != nil {
		return err
	}
	schedule.Scope = schedule.Scope.MovedTo(scope)
	if schedule.Sample, err = sampleInForm(c); err != nil {
		return err
	}
	if schedule, err = s.Schedules.Save(ctx, caller, schedule); err != nil {
		return err
	}
	return s.done(c, views.ScheduleURL(schedule.ID), "The schedule is saved.")
}

func (s *Server) runSchedule(c echo.Context) error {
	ctx, caller := who(c)
	runs, err := s.Schedules.RunNow(ctx, caller, c.Param("id"))
	return s.goToRuns(c, runs, err)
}

func (s *Server) pauseSchedule(c echo.Context) error {
	ctx, caller := who(c)
	if _, err := s.Schedules.SetPaused(ctx, caller, c.Param("id"), c.FormValue("paused") == "true"); err != nil {
		return err
	}
	return s.done(c, "", "")
}

func (s *Server) deleteSchedule(c echo.Context) error {
	ctx, caller := who(c)
	if err := s.Schedules.Delete(ctx, caller, c.Param("id")); err != nil {
		return err
	}
	return s.done(c, "/schedules", "The schedule is deleted. Its runs are kept.")
}
