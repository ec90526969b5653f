package handlers

import (
	"context"
	"strings"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/views"
)

// mostDiffs bounds a page on which each table's difference is read from its target.
const mostDiffs = 25

func (s *Server) exportsPage(c echo.Context, table rules.TableName) (page views.ExportsPage, err error) {
	ctx, caller := who(c)
	page.Path, page.Query, page.Table = c.Request().URL.Path, c.QueryParams(), table
	if page.Targets, err = s.Exports.Targets(ctx, caller); err != nil {
		return page, err
	}
	page.Page, err = s.Exports.Statuses(ctx, caller, rules.ExportFilter{
		Table: table, Target: c.QueryParam("target"), Text: c.QueryParam("q"), State: rules.ExportState(c.QueryParam("state")), UrgentFirst: true, Paging: paging(c),
	})
	return page, err
}

func (s *Server) listExports(c echo.Context) error {
	page, err := s.exportsPage(c, rules.TableName{})
	if err != nil {
		return err
	}
	return s.render(c, views.Exports(page))
}

func (s *Server) showTableExports(c echo.Context) error {
	head, err := s.tableHead(c)
	if err != nil {
		return err
	}
	page, err := s.exportsPage(c, head.Summary.Name)
	if err != nil {
		return err
	}
	page.Targets = rules.TargetsOf(page.Table, page.Table.Scope(), page.Targets)
	return s.render(c, views.TableExports(head, page))
}

// service finds what keeps a document from its schedules and its pipelines.
func (s *Server) service(ctx context.Context, caller rules.Caller, d rules.Document) (service views.Service, err error) {
	if d.Kind == rules.KindRule && d.Approved.Number > 0 {
		exports, err := s.Exports.Statuses(ctx, caller, rules.ExportFilter{Table: d.Approved.Table, Outstanding: true})
		service.Exports = exports.Items
		if err != nil {
			return service, err
		}
	}
	if version := d.Current; caller.Can(rules.MayAuthor, version.Tables.Home()) && !version.Retires && (d.IsLive() || d.Status == rules.StatusPending) {
		service.Missing, err = s.Tables.MissingGrants(ctx, version.Tables)
	}
	return service, err
}

func (s *Server) showService(c echo.Context) error {
	ctx, caller := who(c)
	d, err := s.Reviews.Get(ctx, caller, c.Param("id"))
	if err != nil {
		return err
	}
	service, err := s.service(ctx, caller, d)
	return s.renderPart(c, views.ServiceNotices(d.ID, service), err)
}

func (s *Server) reviewExports(c echo.Context) error {
	table, err := optionalTable("table", c.QueryParam("table"))
	if err != nil {
		return err
	}
	ctx, caller := who(c)
	backlogs, err := s.Exports.Backlogs(ctx, caller, table, mostDiffs)
	if err != nil {
		return err
	}
	wanted := c.QueryParam("target")
	if wanted == "" && len(backlogs) > 1 {
		// One click never exports to production along with another target.
		return s.render(c, views.ExportChoice(backlogs, table))
	}
	for _, backlog := range backlogs {
		if wanted == "" || backlog.Target == wanted {
			return s.render(c, views.ExportReview(backlog.First, backlog.Tables))
		}
	}
	return s.render(c, views.ExportReview(nil, 0))
}

func (s *Server) showExportDiff(c echo.Context) error {
	table, err := requiredTable("table", c.QueryParam("table"))
	if err != nil {
		return err
	}
	ctx, caller := who(c)
	diff, err := s.Exports.Diff(ctx, caller, c.QueryParam("target"), table)
	if err != nil {
		// A refusal by the destination belongs beside its table too.
		return s.render(c, views.Trouble(s.problemOf(ctx, err).Detail))
	}
	return s.render(c, views.ExportDiff(diff))
}

func (s *Server) startExports(c echo.Context) (err error) {
	var orders []studio.ExportOrder
	for _, text := range values(c, "export") {
		parts := append(strings.SplitN(text, " ", 3), "", "")
		order := studio.ExportOrder{Target: parts[0], Seen: rules.ExportDigest(parts[1])}
		if order.Table, err = requiredTable("export", parts[2]); err != nil {
			return err
		}
		orders = append(orders, order)
	}
	if len(orders) == 0 {
		return rules.InvalidField("export", "Tick a table to export, once its difference is shown.")
	}
	ctx, caller := who(c)
	if err := s.Exports.Start(ctx, caller, orders); err != nil {
		return err
	}
	ordered, err := s.Exports.Outcomes(ctx, caller, orders)
	if err != nil {
		return err
	}
	return s.done(c, c.FormValue("next"), views.ExportOutcome(len(orders), ordered))
}
