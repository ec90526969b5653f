package handlers

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strconv"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/views"
)

func (s *Server) showQuarantine(c echo.Context) error {
	ctx, caller := who(c)
	run, err := s.Quarantine.Open(ctx, caller, c.Param("id"))
	if err != nil {
		return err
	}
	filter := studio.RowFilter{Clause: c.QueryParam("rule"), Check: c.QueryParam("check")}
	if format := c.QueryParam("format"); format != "" {
		send, err := s.exportQuarantine(ctx, run, filter, format)
		if err == nil {
			send(c.Response().Header().Set, c.Response())
		}
		return err
	}
	page, err := s.Quarantine.Page(ctx, run, filter, paging(c))
	if err != nil {
		return err
	}
	return s.render(c, views.Quarantine(page, c.QueryParams()))
}

var exportTypes = map[string]string{
	"csv": "text/csv; charset=utf-8", "jsonl": "application/x-ndjson", "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}

// exportQuarantine returns what sends the file. A capped run says so in the file's name and the headers.
func (s *Server) exportQuarantine(ctx context.Context, run rules.Run, filter studio.RowFilter, format string) (func(setHeader func(name, value string), body io.Writer), error) {
	write, err := s.Quarantine.Export(ctx, run, filter, format)
	return func(setHeader func(name, value string), body io.Writer) {
		kept, name := run.Outcome.Quarantine, "quarantine_"+run.ID
		if kept.Capped() {
			name += fmt.Sprintf("_capped_at_%d_of_%d", kept.Stored, kept.Failing)
		}
		setHeader(echo.HeaderContentType, exportTypes[format])
		setHeader(echo.HeaderContentDisposition, attachment(name+"."+format))
		setHeader("X-Failing-Rows", strconv.FormatInt(kept.Failing, 10))
		setHeader("X-Stored-Rows", strconv.FormatInt(kept.Stored, 10))
		if err := write(body); err != nil {
			if !errors.Is(ctx.Err(), context.Canceled) { // which is the client's leaving
				slog.ErrorContext(ctx, "an export broke off", "run", run.ID, "error", err)
			}
			panic(http.ErrAbortHandler) // so that half a file is not taken for the whole
		}
	}, err
}

// RowQuery picks some of a run's failing rows.
type RowQuery struct {
	ByID
	Rule  string `query:"rule" doc:"Only the rows that fail the rule with this id."`
	Check string `query:"check" doc:"Only those that fail the check of this name."`
}

// FailingRows is a page of a run's quarantine.
type FailingRows struct {
	Columns []string `json:"columns"`
	Masked  []string `json:"masked_columns,omitempty" doc:"The columns whose values are replaced by [masked]."`
	List[FailingRow]
	QuarantineSize
}

// FailingRow is a row's values as text, in the columns' order, and why it fails.
type FailingRow struct {
	Values   []*string    `json:"values"`
	Failures []RowFailure `json:"failures"`
}

// RowFailure is one reason, and the columns at fault.
type RowFailure struct {
	Name        string            `json:"name"`
	Criticality rules.Criticality `json:"criticality"`
	Message     string            `json:"message"`
	Columns     []string          `json:"columns"`
}

func failingRow(row rules.Row) FailingRow {
	return FailingRow{
		lists.Map(row.Cells, func(cell rules.Cell) *string {
			if cell.Null {
				return nil
			}
			return &cell.Text
		}),
		lists.Map(row.Failures, func(f rules.Failure) RowFailure { return RowFailure{f.Name, f.Criticality, f.Message, f.Columns} }),
	}
}

func (a api) addQuarantine() {
	serve(a, endpoint{"GET /runs/{id}/quarantine", rules.MayRead, "export-quarantine", "Download a run's failing rows"},
		func(ctx context.Context, caller rules.Caller, in *struct {
			RowQuery
			Format string `query:"format" enum:"csv,jsonl,xlsx" default:"jsonl"`
		}) (*huma.StreamResponse, error) {
			run, err := a.Quarantine.Open(ctx, caller, in.ID)
			if err != nil {
				return nil, err
			}
			send, err := a.exportQuarantine(ctx, run, studio.RowFilter{Clause: in.Rule, Check: in.Check}, in.Format)
			return &huma.StreamResponse{Body: func(response huma.Context) { send(response.SetHeader, response.BodyWriter()) }}, err
		})
	serve(a, endpoint{"GET /runs/{id}/rows", rules.MayRead, "list-failing-rows", "Page through a run's failing rows"},
		func(ctx context.Context, caller rules.Caller, in *struct {
			RowQuery
			Paging
		}) (*answer[FailingRows], error) {
			run, err := a.Quarantine.Open(ctx, caller, in.ID)
			if err != nil {
				return nil, err
			}
			page, err := a.Quarantine.Page(ctx, run, studio.RowFilter{Clause: in.Rule, Check: in.Check}, in.parse())
			return &answer[FailingRows]{FailingRows{
				lists.Map(page.Rows.Columns, func(column rules.Column) string { return column.Name }), page.Rows.MaskedColumns(),
				listOf(rules.Page[rules.Row]{Items: page.Rows.Rows, Next: page.Next}, failingRow).Body, *runResource(run).Quarantine,
			}}, err
		})
}
