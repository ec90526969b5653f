package handlers

import (
	"time"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/views"
)

// showRepairs answers at once among many tables. Its page then asks again, saying how many were left,
// for as long as that number falls.
func (s *Server) showRepairs(c echo.Context) error {
	only, err := optionalTable("table", c.QueryParam("table"))
	if err != nil {
		return err
	}
	target, err := optionalTable("to", c.QueryParam("to"))
	if err != nil {
		return err
	}
	ctx, caller := who(c)
	left := numberValue(c, "left")
	found, err := s.Rules.Breakages(ctx, caller, studio.Look{Only: only, Target: target, Patience: 10 * time.Second, Afresh: left > 0})
	if err != nil {
		return err
	}
	if found.Unchecked > 0 && only.IsZero() && (left == 0 || found.Unchecked < left) {
		return s.render(c, views.RepairsSoFar(found.Items, found.Unchecked))
	}
	return s.render(c, views.Repairs(found.Items, found.Unchecked, s.Tables.Choices(ctx, caller, rules.MayRead)))
}

// showRepairNotice serves the home page, which would rather say nothing than keep tables opening. Among
// many tables it says what was last seen, and has the page ask again if that is over a minute old.
func (s *Server) showRepairNotice(c echo.Context) error {
	ctx, caller := who(c)
	found, err := s.Rules.Breakages(ctx, caller, studio.Look{Patience: time.Second, Afresh: c.QueryParam("afresh") == "true"})
	if err != nil {
		return err
	}
	return s.render(c, views.RepairNotice(found, found.IsEarlier && time.Since(found.LookedAt) > time.Minute))
}

func (s *Server) repair(c echo.Context) (err error) {
	repair := studio.Repair{Columns: map[string]string{}}
	if repair.Rules, err = targets(c); err != nil {
		return err
	}
	if repair.From, err = requiredTable("from", c.FormValue("from")); err != nil {
		return err
	}
	if repair.To, err = requiredTable("to", c.FormValue("to")); err != nil {
		return err
	}
	old := values(c, "old")
	for i, name := range values(c, "new") {
		if name != "" && i < len(old) {
			repair.Columns[old[i]] = name
		}
	}
	ctx, caller := who(c)
	attempts, err := s.Rules.Repoint(ctx, caller, repair, submission(c))
	if err != nil {
		return err
	}
	return s.reportBatch(c, views.TableURL(attempts[0].Current.Table), attempts, "repaired")
}
