package handlers

import (
	"github.com/labstack/echo/v4"

	"dqstudio/rules"
	"dqstudio/views"
)

func (s *Server) inspectedEditor(c echo.Context) (*editor, error) {
	e, err := s.editorInForm(c)
	if err != nil {
		return nil, err
	}
	return e, e.inspect()
}

// previewEditor runs the cards on the sample. The browser drops this request at the next keystroke,
// and that cancels its query.
func (s *Server) previewEditor(c echo.Context) error {
	e, err := s.inspectedEditor(c)
	if err != nil {
		return s.renderPart(c, nil, err)
	}
	if running := c.FormValue("running"); running != "" {
		// The rule has changed under a run on every row. If that has just ended, so much the better.
		_, _ = s.Runs.Cancel(e.ctx, e.caller, running)
	}
	found, err := e.preview()
	trouble, err := aboutData(err)
	if err != nil {
		return err
	}
	return s.render(c, views.Preview(&e.EditorPage, found, trouble))
}

// preview runs the open card by itself, for its failing rows, and the others together. The runner
// remembers those from the keystroke before. While the open card is blank, theirs is the outcome.
func (e *editor) preview() (*rules.Outcome, error) {
	var others []*views.Card
	var list []rules.Rule
	for i := range e.Cards {
		if card := &e.Cards[i]; i != e.Open && card.Runnable() {
			others, list = append(others, card), append(list, card.Outcome.Rule)
		}
	}
	open := &e.Cards[e.Open]
	if len(list) > 0 {
		found, err := e.Rules.Preview(e.ctx, e.caller, e.Name, list)
		for _, result := range found.Result.Checks {
			others[result.Rule].Checks = append(others[result.Rule].Checks, result)
		}
		if err != nil || open.IsBlank() {
			return &found, err
		}
	}
	if open.IsBlank() {
		return nil, e.Rules.PrepareSample(e.ctx, e.caller, e.Name)
	} else if !open.Runnable() {
		return nil, nil
	}
	found, err := e.Rules.Preview(e.ctx, e.caller, e.Name, []rules.Rule{open.Outcome.Rule})
	open.Checks = found.Result.Checks
	return &found, err
}

func (s *Server) runEditor(c echo.Context) error {
	e, err := s.inspectedEditor(c)
	if err != nil {
		return err
	}
	return s.dryRun(c, e.Name, e.previewed())
}

func (s *Server) showEditorSQL(c echo.Context) error {
	e, err := s.inspectedEditor(c)
	if err != nil {
		return err
	}
	statements, err := s.Rules.Statements(e.ctx, e.caller, e.Name, e.previewed())
	return s.renderPart(c, views.Statements(statements), err)
}

// previewed returns the rules whose outcome the preview shows.
func (e *editor) previewed() (list []rules.Rule) {
	for i, card := range e.Cards {
		if card.Runnable() && (i == e.Open || e.Cards[e.Open].IsBlank()) {
			list = append(list, card.Outcome.Rule)
		}
	}
	return list
}
