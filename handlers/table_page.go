package handlers

import (
	"errors"
	"strings"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/views"
)

const sampleRowsShown = 100

// tableHead also serves a table that cannot be read, or that has gone but still has rules.
func (s *Server) tableHead(c echo.Context) (head views.TableHead, err error) {
	ctx, caller := who(c)
	name, err := tableInPath(c)
	if err != nil {
		return head, err
	}
	table, openErr := s.Tables.Describe(ctx, caller, name)
	if head.Trouble, err = aboutData(openErr); err != nil {
		return head, err
	} else if openErr == nil {
		head.Table, name = table, table.Name
	}
	if head.Summary, err = s.Tables.Summary(ctx, caller, name); err != nil {
		return head, err
	}
	if head.Gone = errors.Is(openErr, rules.ErrNotFound); head.Gone && head.Summary.Rules == (rules.Tally{}) {
		return head, openErr
	}
	head.Deletable = s.Tables.MayDeleteUpload(caller, name)
	head.Known, err = s.Tables.Ownerships(studio.Recent(ctx), caller)
	return head, err
}

func (s *Server) showTable(c echo.Context) error {
	head, err := s.tableHead(c)
	if err != nil {
		return err
	}
	ctx, caller := who(c)
	list, err := s.Rules.List(ctx, caller, rules.DocumentFilter{Table: head.Summary.Name, Paging: rules.Paging{Limit: mostCards}})
	if err != nil {
		return err
	}
	s.Rules.Flag(ctx, list.Items)
	return s.render(c, views.TableRules(head, list))
}

func (s *Server) showTableRows(c echo.Context) error {
	head, err := s.tableHead(c)
	if err != nil {
		return err
	}
	ctx, caller := who(c)
	rows, err := s.Tables.Head(ctx, caller, head.Summary.Name, sampleRowsShown)
	if err != nil {
		return err
	}
	return s.render(c, views.TableRows(head, rows))
}

func (s *Server) showTableRuns(c echo.Context) error {
	head, err := s.tableHead(c)
	if err != nil {
		return err
	}
	ctx, caller := who(c)
	runs, err := s.Runs.List(ctx, caller, rules.RunFilter{Table: head.Summary.Name, Paging: paging(c)})
	if err != nil {
		return err
	}
	return s.render(c, views.TableRuns(head, views.RunsPage{Page: runs, Query: c.QueryParams()}))
}

func (s *Server) showTableFile(c echo.Context) error {
	head, err := s.tableHead(c)
	if err != nil {
		return err
	}
	return s.render(c, views.TableFile(head))
}

func (s *Server) setReading(c echo.Context) error {
	name, err := tableInPath(c)
	if err != nil {
		return err
	}
	options := rules.ReadOptions{
		Separator: c.FormValue("separator"), Encoding: c.FormValue("encoding"), Sheet: c.FormValue("sheet"),
		DateOrder: rules.DateOrder(c.FormValue("date_order")), DecimalMark: c.FormValue("decimal_mark"),
		MissingWords: commaList(c.FormValue("missing_words")), Types: map[string]rules.TypeKind{},
	}
	for field, row := range map[string]*int{"header_row": &options.HeaderRow, "first_row": &options.FirstRow, "last_row": &options.LastRow} {
		if text := strings.TrimSpace(c.FormValue(field)); field == "header_row" && strings.EqualFold(text, "none") {
			*row = rules.NoHeader
		} else if *row = numberValue(c, field); text != "" && *row < 1 {
			return rules.InvalidField(field, "Give a line's number, counting from 1.")
		}
	}
	columns := values(c, "column")
	for i, kind := range values(c, "type") {
		if kind != "" && i < len(columns) {
			options.Types[columns[i]] = rules.TypeKind(kind)
		}
	}
	ctx, caller := who(c)
	if err := s.Tables.SetReading(ctx, caller, name, options); err != nil {
		return err
	}
	return s.done(c, "", "The file has been read again.")
}
