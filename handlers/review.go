package handlers

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/views"
)

func spanInQuery(c echo.Context) studio.Span {
	return studio.Span{From: numberValue(c, "from"), To: numberValue(c, "to")}
}

// addReviewPages gives a kind of document the routes that its review page posts to.
func (s *Server) addReviewPages(kind rules.Kind, get, post pageRoute) {
	path := views.DocumentURL(rules.Document{Kind: kind, Head: rules.Head{ID: ":id"}})
	get(path+"/impact", rules.MayRead, s.showImpact)
	post(path+"/impact", rules.MayRead, s.startImpact)
	post(path+"/decide", rules.MayAuthor, s.decide)
	post(path+"/retire", rules.MayAuthor, s.retire)
	post(path+"/rollback", rules.MayAuthor, s.rollBack)
	post(path+"/comments", rules.MayView, s.comment)
}

// reviewPage loads what the page of a document of any kind shows.
func (s *Server) reviewPage(c echo.Context, kind rules.Kind) (views.ReviewPage, error) {
	ctx, caller := who(c)
	review, err := s.Reviews.ReviewOf(ctx, caller, kind, c.Param("id"), spanInQuery(c))
	if err != nil {
		return views.ReviewPage{}, err
	}
	page := views.ReviewPage{Review: review, Query: c.QueryParams()}
	if caller.Can(rules.MayView, page.After.Table.Scope()) {
		summary, err := s.Tables.Summary(ctx, caller, page.After.Table)
		page.Ownership = summary.Ownership()
		return page, err
	}
	return page, nil
}

// documentInPath finds the document of a kind that the route's id names.
func (s *Server) documentInPath(c echo.Context, kind rules.Kind) (rules.Document, error) {
	ctx, caller := who(c)
	return s.Reviews.GetOf(ctx, caller, kind, c.Param("id"))
}

// versionInPath is that document's version which the field "to" names.
func (s *Server) versionInPath(c echo.Context, kind rules.Kind) (rules.Version, error) {
	ctx, caller := who(c)
	_, version, err := s.Reviews.Version(ctx, caller, kind, c.Param("id"), numberValue(c, "to"))
	return version, err
}

func (s *Server) showImpact(c echo.Context) error {
	ctx, caller := who(c)
	impact, err := s.Reviews.Impact(ctx, caller, c.Param("id"), spanInQuery(c))
	if c.QueryParam("brief") == "true" {
		if trouble, err := aboutData(err); err != nil {
			return err
		} else if trouble != "" {
			return c.NoContent(http.StatusNoContent) // the rule's own page says what is wrong
		}
		return s.render(c, views.ImpactBadges(impact))
	}
	if c.QueryParam("alone") == "true" {
		return s.renderPart(c, views.Standing(impact), err)
	}
	return s.renderPart(c, views.Impact(impact, c.Request().URL.RequestURI()), err)
}

func (s *Server) startImpact(c echo.Context) error {
	ctx, caller := who(c)
	run, err := s.Reviews.StartImpact(ctx, caller, c.Param("id"), spanInQuery(c))
	if err != nil {
		return err
	}
	return s.renderRun(c, run)
}

func (s *Server) decide(c echo.Context) error {
	ctx, caller := who(c)
	action, target := rules.Action(c.FormValue("action")), targetInPath(c)
	decision := studio.Decision{Action: action, Comment: c.FormValue("comment"), Acknowledged: c.FormValue("acknowledge") == "true"}
	d, err := studio.Only(s.Reviews.Decide(ctx, caller, decision, []studio.Target{target}))
	if err != nil {
		return err
	}
	return s.done(c, views.DocumentURL(d), fmt.Sprintf("Version %d %s.", target.Seen, action.Done()))
}

func (s *Server) retire(c echo.Context) error {
	ctx, caller := who(c)
	d, err := s.Reviews.Retire(ctx, caller, targetInPath(c), c.FormValue("comment"))
	if err != nil {
		return err
	}
	return s.done(c, views.DocumentURL(d), "The retirement is submitted for review.")
}

func (s *Server) rollBack(c echo.Context) error {
	ctx, caller := who(c)
	to := numberValue(c, "to")
	d, err := s.Reviews.RollBack(ctx, caller, targetInPath(c), to, studio.Submission{Submit: true, Comment: fmt.Sprintf("Roll back to version %d.", to)})
	if err != nil {
		return err
	}
	return s.done(c, views.DocumentURL(d), fmt.Sprintf("Version %d is submitted for review again, as version %d.", to, d.Current.Number))
}

// comment starts a thread, replies to one or resolves one, and answers with that thread.
func (s *Server) comment(c echo.Context) error {
	ctx, caller := who(c)
	id, threadID, resolved := c.Param("id"), c.FormValue("thread"), c.FormValue("resolved")
	if resolved == "" || c.FormValue("body") != "" {
		comment, err := s.Reviews.Comment(ctx, caller, id, studio.NewComment{
			Version: numberValue(c, "version"), Anchor: rules.Anchor(c.FormValue("anchor")), ThreadID: threadID, Body: c.FormValue("body"),
		})
		if err != nil {
			return err
		}
		threadID = comment.ThreadID
	}
	if resolved != "" {
		if err := s.Reviews.Resolve(ctx, caller, id, threadID, resolved == "true"); err != nil {
			return err
		}
	}
	review, err := s.Reviews.Review(ctx, caller, id, studio.Span{})
	if err != nil {
		return err
	}
	thread := review.Threads[slices.IndexFunc(review.Threads, func(t rules.Thread) bool { return t.ID == threadID })]
	return s.render(c, views.Thread(review.Document, thread))
}
