package handlers

import (
	"errors"
	"strings"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/dqx"
	"dqstudio/views"
)

var noImportYet = views.ImportReport{Advice: "Choose a table, and give a checks file. Each rule is then checked against the table's columns."}

func (s *Server) showImport(c echo.Context) error {
	ctx, caller := who(c)
	return s.render(c, views.Import(c.QueryParam("table"), s.Tables.Choices(ctx, caller, rules.MayAuthor), noImportYet))
}

// loadImportFile puts an uploaded file into the text box, where its problems can be fixed.
func (s *Server) loadImportFile(c echo.Context) error {
	data, err := uploadedFile(c)
	if err != nil {
		return err
	}
	text, err := dqx.Decode(data)
	if err != nil {
		return rules.InvalidField("file", "%v", err)
	}
	c.Response().Header().Set("HX-Trigger", "loaded")
	return s.render(c, views.ImportText(string(text)))
}

func importInForm(c echo.Context) (rules.TableName, []rules.Rule, error) {
	list, err := dqx.Parse("", []byte(c.FormValue("checks")))
	if err != nil {
		return rules.TableName{}, nil, err
	}
	table, err := requiredTable("table", c.FormValue("table"))
	return table, list, err
}

func (s *Server) importEntries(c echo.Context) (rules.TableName, []rules.ImportEntry, error) {
	table, list, err := importInForm(c)
	if err != nil {
		return table, nil, err
	}
	ctx, caller := who(c)
	entries, err := s.Rules.PreviewImport(ctx, caller, table, list)
	return table, entries, err
}

func (s *Server) previewImport(c echo.Context) error {
	_, entries, err := s.importEntries(c)
	report := views.ImportReport{Entries: entries}
	if _, known := errors.AsType[*rules.Error](err); err != nil && !known {
		return err
	}
	if report.Problems = rules.ProblemsOf(err); strings.TrimSpace(c.FormValue("checks")) == "" || len(report.Problems.At("table")) > 0 {
		report = noImportYet
	}
	return s.render(c, views.ImportPreview(report))
}

func (s *Server) runImport(c echo.Context) error {
	table, entries, err := s.importEntries(c)
	if err != nil {
		return err
	}
	var valid []rules.Rule
	for _, entry := range entries {
		if len(entry.Problems.Blocking()) == 0 {
			valid = append(valid, entry.Rule)
		}
	}
	return s.dryRun(c, table, valid)
}

func (s *Server) importRules(c echo.Context) error {
	table, list, err := importInForm(c)
	if err != nil {
		return err
	}
	ctx, caller := who(c)
	saved, err := s.Rules.Import(ctx, caller, table, list, studio.ImportOptions{Submission: submission(c), SkipInvalid: true})
	if err != nil {
		return err
	}
	return s.done(c, views.TableURL(table), views.Counted(len(saved), "rule")+" imported.")
}
