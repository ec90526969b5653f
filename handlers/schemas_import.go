package handlers

import (
	"strings"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/schema/formats"
	"dqstudio/views"
)

func (s *Server) showSchemaImport(c echo.Context) error {
	return s.render(c, views.SchemaImport(c.QueryParam("schema")))
}

// schemaImportInForm reads the chosen files, and then the pasted text.
func schemaImportInForm(c echo.Context) (given studio.SchemaImport, err error) {
	for _, header := range chosenFiles(c, "files") {
		data, err := readUpload(header)
		if err != nil {
			return given, err
		}
		given.Files = append(given.Files, formats.File{Path: header.Filename, Data: data})
	}
	if text := c.FormValue("text"); strings.TrimSpace(text) != "" {
		given.Files = append(given.Files, formats.File{Path: "Pasted", Data: []byte(strings.ReplaceAll(text, "\r\n", "\n"))})
	}
	given.Schema, given.Submission, given.Source = strings.TrimSpace(c.FormValue("schema")), submission(c), rules.SourceImport
	return given, nil
}

func (s *Server) previewSchemaImport(c echo.Context) error {
	given, err := schemaImportInForm(c)
	if err != nil {
		return err
	}
	ctx, caller := who(c)
	plan, err := s.Schemas.Preview(ctx, caller, given)
	return s.renderPart(c, views.SchemaImportPreview(plan), err)
}

func (s *Server) importSchemas(c echo.Context) error {
	given, err := schemaImportInForm(c)
	if err != nil {
		return err
	}
	ctx, caller := who(c)
	plan, err := s.Schemas.Import(ctx, caller, given)
	if err != nil {
		return err
	} else if err := plan.Err(); err != nil {
		return err
	}
	message := views.Counted(plan.Proposals(), "schema") + savedOrSubmitted(c)
	if plan.LeftOut() > 0 {
		message = troubleMark + message + " " + views.Counted(plan.LeftOut(), "table") + " had to be left out."
	}
	if len(plan.Items) == 1 {
		return s.done(c, views.DocumentURL(plan.Items[0].Document), message)
	}
	return s.done(c, "/schemas", message)
}
