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
	patience, left := studio.Patience{Few: 10 * time.Second, Many: 50 * time.Millisecond}, numberValue(c, "left")
	if left > 0 {
		patience.Many = patience.Few
	}
	ctx, caller := who(c)
	breakages, unchecked, err := s.Rules.Breakages(ctx, caller, only, target, patience)
	if err != nil {
		return err
	}
	if unchecked > 0 && only.IsZero() && (left == 0 || unchecked < left) {
		return s.render(c, views.RepairsSoFar(breakages, unchecked))
	}
	return s.render(c, views.Repairs(breakages, unchecked, s.Tables.Choices(ctx, caller, rules.MayRead)))
}

// showRepairNotice serves the home page, which would rather say nothing than keep tables opening.
func (s *Server) showRepairNotice(c echo.Context) error {
	ctx, caller := who(c)
	breakages, _, err := s.Rules.Breakages(ctx, caller, rules.TableName{}, rules.TableName{}, studio.Patience{Few: time.Second, Many: time.Second})
	if err != nil {
		return err
	}
	return s.render(c, views.RepairNotice(breakages))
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
