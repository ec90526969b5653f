package handlers

import (
	"errors"
	"io"
	"strings"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/views"
)

func (s *Server) listTables(c echo.Context) (err error) {
	ctx, caller := who(c)
	page := views.TablesPage{
		Query: c.QueryParams(), Scope: rules.Scope{Catalog: c.QueryParam("catalog"), Schema: c.QueryParam("schema")},
		AcceptsUploads: s.Tables.AcceptsUploads(),
	}
	if page.TableListing, err = s.Tables.List(ctx, caller, studio.TableFilter{Scope: page.Scope, Text: c.QueryParam("q"), Paging: paging(c)}); err != nil {
		return err
	}
	if page.Known, err = s.Tables.Ownerships(studio.Recent(ctx), caller); err != nil {
		return err
	}
	if page.Scope.Schema != "" && len(page.Items) > 0 {
		page.Schema = page.Items[0].Inherited
	} else if page.Scope.Schema != "" {
		schema, err := s.Tables.Summary(ctx, caller, rules.TableName{Catalog: page.Scope.Catalog, Schema: page.Scope.Schema})
		if err != nil {
			return err
		}
		page.Schema = schema.Own
	}
	return s.render(c, views.Tables(page))
}

// assignOwnership serves a table's form, a schema's, and the bulk bar. Its button says what a blank
// field means.
func (s *Server) assignOwnership(c echo.Context) error {
	var names []rules.TableName
	if schema := c.FormValue("schema"); schema != "" && c.FormValue("catalog") != "" {
		names = append(names, rules.TableName{Catalog: c.FormValue("catalog"), Schema: schema})
	}
	for _, text := range values(c, "table") {
		name, err := requiredTable("table", text)
		if err != nil {
			return err
		}
		names = append(names, name)
	}
	given := func(field string) *string {
		switch text := strings.TrimSpace(c.FormValue(field)); {
		case c.FormValue("blank") == "inherit":
			return new("")
		case c.FormValue("blank") == "keep" && text == "":
			return nil
		default:
			return &text
		}
	}
	ctx, caller := who(c)
	if err := s.Tables.Assign(ctx, caller, names, studio.Assignment{Owner: given("owner"), Domain: given("domain")}); err != nil {
		return err
	}
	return s.done(c, "", "The owner and domain are saved.")
}

// upload streams the file, so that its size costs no memory.
func (s *Server) upload(c echo.Context) error {
	noFile := rules.InvalidField("file", "Choose a file.")
	parts, err := c.Request().MultipartReader()
	if err != nil {
		return noFile
	}
	for {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return noFile
		} else if err != nil {
			return rules.InvalidField("file", "The upload broke off. Try it again.")
		}
		if part.FormName() == "file" {
			ctx, caller := who(c)
			name, err := s.Tables.Upload(ctx, caller, part.FileName(), part)
			if err != nil {
				return err
			}
			return s.done(c, views.TableURL(name), "Uploaded as "+name.String()+".")
		}
	}
}

func (s *Server) deleteUpload(c echo.Context) error {
	name, err := tableInPath(c)
	if err != nil {
		return err
	}
	ctx, caller := who(c)
	if err := s.Tables.DeleteUpload(ctx, caller, name); err != nil {
		return err
	}
	return s.done(c, "/tables", "The upload is deleted.")
}

// mostSuggested is the length of a box's list of suggestions.
const mostSuggested = 30

// suggestTables serves the pickers of a studio that has too many tables to list.
func (s *Server) suggestTables(c echo.Context) error {
	ctx, caller := who(c)
	var names []string
	for _, name := range s.Tables.Matching(ctx, caller, rules.MaySeeRuns, c.QueryParam("q"), mostSuggested) {
		names = append(names, name.String())
	}
	return s.render(c, views.Options(names))
}
