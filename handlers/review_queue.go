package handlers

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/views"
)

func (s *Server) showQueue(c echo.Context) (err error) {
	ctx, caller := who(c)
	offered := []studio.Queue{studio.QueuePending}
	if caller.CanSomewhere(rules.MayAuthor) {
		offered = append(offered, studio.QueueReturned, studio.QueueDiscussed, studio.QueueDrafts)
	}
	if caller.CanSomewhere(rules.MayApprove) {
		offered = slices.Insert(offered, 0, studio.QueueToReview)
	}
	page := views.ReviewsPage{Query: c.QueryParams(), Queue: c.QueryParam("queue"), Lengths: map[string]int{}}
	for _, queue := range offered {
		if s.Settings.SlowStore() {
			// Each count would be a statement, so the tabs go without.
			page.Lengths[string(queue)] = 0
			continue
		}
		if page.Lengths[string(queue)], err = s.Rules.QueueLength(ctx, caller, queue); err != nil {
			return err
		}
	}
	if page.Queue == "" {
		// Open on what the sidebar counted.
		page.Queue = string(offered[0])
		if page.Lengths[string(studio.QueueToReview)] == 0 && page.Lengths[string(studio.QueueReturned)] > 0 {
			page.Queue = string(studio.QueueReturned)
		}
	}
	if page.Page, err = s.Rules.Queue(ctx, caller, studio.Queue(page.Queue), rules.Paging{Limit: mostCards, Cursor: c.QueryParam("cursor")}); err != nil {
		return err
	}
	s.Rules.Flag(ctx, page.Items)
	return s.render(c, views.Reviews(page))
}

func (s *Server) actOnRules(c echo.Context) error {
	ticked, err := targets(c)
	if err != nil {
		return err
	}
	action := rules.Action(c.FormValue("action"))
	if action == "edit" {
		return s.editTogether(c, ticked)
	}
	ctx, caller := who(c)
	attempts, err := s.Reviews.Act(ctx, caller, action, ticked, c.FormValue("comment"))
	if err != nil {
		return err
	}
	return s.reportBatch(c, "", attempts, action.Done())
}

func (s *Server) editTogether(c echo.Context, ticked []studio.Target) error {
	ids := studio.IDs(ticked)
	if _, err := s.editable(c, ids); err != nil {
		return err
	}
	return s.done(c, views.EditURL(ids...), "")
}

// reportBatch says how a change to several rules went. If none was changed, the page stays as it is.
func (s *Server) reportBatch(c echo.Context, url string, attempts []studio.Attempt, done string) error {
	var stored int
	var firstErr error
	var noun string
	for _, attempt := range attempts {
		firstErr = cmp.Or(firstErr, attempt.Err)
		if !attempt.Stored {
			continue
		}
		if stored++; stored == 1 {
			noun = string(attempt.Kind)
		} else if noun != string(attempt.Kind) {
			noun = "change"
		}
	}
	message := fmt.Sprintf("%s %s.", views.Counted(stored, noun), done)
	if stored == 0 {
		return firstErr
	} else if firstErr != nil {
		message = fmt.Sprintf("%s%s %d could not be. %v", troubleMark, message, len(attempts)-stored, firstErr)
	}
	return s.done(c, url, message)
}
