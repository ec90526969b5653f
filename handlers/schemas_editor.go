package handlers

import (
	"fmt"
	"strings"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/schema"
	"dqstudio/rules/schema/declared"
	"dqstudio/views"
)

// sourceOf opens a text in the form, unless the form would lose its comments or be too long.
func sourceOf(text string) views.SchemaSource {
	t, _ := schema.ParseYAML(text) // a stored or drafted text is valid
	hasComments := strings.Count(text, "#") > strings.Count(schema.YAML(t), "#")
	return views.SchemaSource{Text: text, Form: declared.FormOf(t), AsYAML: hasComments || len(t.Columns) > declared.MaxFormColumns}
}

// newSchema starts empty, or from the table that the query names.
func (s *Server) newSchema(c echo.Context) error {
	name, err := optionalTable("table", c.QueryParam("table"))
	if err != nil {
		return err
	}
	source := views.SchemaSource{Form: declared.NewForm()}
	if ctx, caller := who(c); !name.IsZero() {
		drafted, err := s.Schemas.Draft(ctx, caller, name)
		if err != nil {
			return err
		}
		source = sourceOf(schema.YAML(drafted))
	}
	return s.render(c, views.SchemaEditor(rules.Document{}, source))
}

func (s *Server) editSchema(c echo.Context) error {
	d, err := s.documentInPath(c, rules.KindSchema)
	if err != nil {
		return err
	}
	return s.render(c, views.SchemaEditor(d, sourceOf(d.Current.Body)))
}

func sourceInForm(c echo.Context) views.SchemaSource {
	return views.SchemaSource{
		Text: strings.ReplaceAll(c.FormValue("text"), "\r\n", "\n"), AsYAML: c.FormValue("mode") == "yaml", Form: declared.ReadForm(c.Request().Form),
	}
}

// readSource returns the editor's schema as YAML. Each problem is at the control that can mend it.
func readSource(source views.SchemaSource) (string, rules.Problems) {
	if !source.AsYAML {
		return source.Form.Text(source.Text)
	}
	_, problems := declared.Parse(source.Text)
	for i, problem := range problems {
		problem.Field = ""
		problems[i] = rules.Problem{Field: "text", Message: problem.String(), Warning: problem.Warning}
	}
	return source.Text, problems
}

// redrawSchemaEditor does what one of the editor's buttons says.
func (s *Server) redrawSchemaEditor(c echo.Context) (err error) {
	source := sourceInForm(c)
	switch command := c.FormValue("command"); {
	case command == "yaml" && !source.AsYAML:
		source.Text, err = source.Form.AsYAML(source.Text)
		source.AsYAML = true
	case command == "form" && source.AsYAML:
		source.Form, err = declared.FormOfText(source.Text)
		source.AsYAML = false
	default:
		source.Form.Apply(command)
		source.Command = command
	}
	if err != nil {
		return err
	}
	return s.render(c, views.SchemaSourcePart(source))
}

func (s *Server) previewSchema(c echo.Context) (err error) {
	source := sourceInForm(c)
	text, problems := readSource(source)
	preview := views.SchemaPreview{Problems: declared.Pointing(problems), IsEmpty: source.IsEmpty()}
	if len(problems.Blocking()) == 0 {
		t, _ := schema.ParseYAML(text)
		if preview.SQL, err = s.schemaSQL(c, t); err != nil {
			return err
		}
		if preview.Assessment.Changes, err = s.changesFromLive(c, t); err != nil {
			return err
		}
	} else {
		preview.Kept = views.SQLFields(c.Request().Form)
	}
	return s.render(c, views.SchemaPreviewPart(preview))
}

func (s *Server) changesFromLive(c echo.Context, t schema.Table) ([]rules.Change, error) {
	if c.FormValue("id") == "" {
		return nil, nil
	}
	ctx, caller := who(c)
	d, err := s.Reviews.GetOf(studio.Recent(ctx), caller, rules.KindSchema, c.FormValue("id"))
	if err != nil || !d.IsLive() {
		return nil, err
	}
	return schema.Diff(s.Schemas.Read(d.Approved), t), nil
}

func (s *Server) saveSchema(c echo.Context) error {
	text, problems := readSource(sourceInForm(c))
	if err := problems.Err(); err != nil {
		return err
	}
	ctx, caller := who(c)
	d, err := s.Schemas.Save(ctx, caller, studio.Target{ID: c.FormValue("id"), Seen: numberValue(c, "version")}, text, rules.SourceEditor, submission(c))
	if err != nil {
		return err
	}
	return s.done(c, views.DocumentURL(d), fmt.Sprintf("Version %d%s", d.Current.Number, savedOrSubmitted(c)))
}
