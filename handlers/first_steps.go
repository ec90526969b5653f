package handlers

import (
	"errors"
	"slices"

	"github.com/labstack/echo/v4"

	"dqstudio/rules"
	"dqstudio/views"
)

func (s *Server) showFirstSteps(c echo.Context) error {
	ctx, caller := who(c)
	live, liveErr := s.Reviews.List(ctx, caller, "", rules.DocumentFilter{Status: rules.StatusLive, Paging: rules.Paging{Limit: 1}})
	schedules, schedulesErr := s.Schedules.List(ctx, caller, rules.Search{Paging: rules.Paging{Limit: 1}})
	progress := views.Progress{HasLiveRule: len(live.Items) > 0, HasSchedule: len(schedules.Items) > 0}
	if err := errors.Join(liveErr, schedulesErr); err != nil || progress.HasLiveRule && progress.HasSchedule {
		return s.renderPart(c, views.FirstSteps(progress), err)
	}
	people, peopleErr := s.Access.People(ctx, caller, rules.Search{})
	settings, settingsErr := s.Settings.Get(ctx)
	alerting, alertsErr := s.Alerts.Get(ctx, caller)
	progress.HasTables, progress.HasChannel = len(s.Tables.Matching(ctx, caller, rules.MayView, "", 1)) > 0, len(alerting.Channels) > 0
	progress.HasApprover = settings.SelfApproval || slices.ContainsFunc(people.Items, func(other rules.Caller) bool {
		return other.Email != caller.Email && other.CanSomewhere(rules.MayAuthor)
	})
	return s.renderPart(c, views.FirstSteps(progress), errors.Join(peopleErr, settingsErr, alertsErr))
}
