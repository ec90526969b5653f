package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"
	"golang.org/x/sync/errgroup"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/views"
)

// aFew is the length of a list that only points to a longer one.
var aFew = rules.Paging{Limit: 6}

func (s *Server) showHome(c echo.Context) error {
	ctx, caller := who(c)
	if !caller.CanSomewhere(rules.MaySeeRuns) {
		return c.Redirect(http.StatusSeeOther, "/account")
	} else if !caller.CanSomewhere(rules.MayView) {
		return c.Redirect(http.StatusSeeOther, "/runs")
	}
	ctx = studio.Recent(ctx)
	var page views.HomePage
	var reading errgroup.Group // at once, since on Delta each takes a second
	reading.Go(func() error {
		queues, err := s.Rules.Queues(ctx, caller, aFew, studio.QueueToReview, studio.QueueReturned, studio.QueueDiscussed, studio.QueueDrafts)
		if err == nil {
			page.ToReview, page.Returned, page.Discussed, page.Drafts = queues[0], queues[1], queues[2], queues[3]
		}
		return err
	})
	reading.Go(func() (err error) {
		page.Failing, err = s.Runs.Failing(ctx, caller, aFew)
		return err
	})
	reading.Go(func() (err error) {
		page.Incidents, err = s.Incidents.List(ctx, caller, rules.IncidentFilter{Owners: caller.Names(), Paging: aFew})
		return err
	})
	if err := reading.Wait(); err != nil {
		return err
	}
	return s.render(c, views.Home(page))
}

func (s *Server) showChecks(c echo.Context) error { return s.render(c, views.Checks()) }
