package handlers

import (
	"strings"

	"github.com/labstack/echo/v4"

	"dqstudio/rules"
	"dqstudio/views"
)

func (s *Server) showSettings(c echo.Context) error {
	settings, err := s.Settings.Get(c.Request().Context())
	if err != nil {
		return err
	}
	return s.render(c, views.Settings(settings))
}

func (s *Server) saveSettings(c echo.Context) error {
	settings := rules.Settings{
		Head:         rules.Head{Revision: int64(numberValue(c, "revision"))},
		SelfApproval: c.FormValue("self_approval") == "true",
		SampleRows:   int64(numberValue(c, "sample_rows")),
		Variables:    parseVariables(c.FormValue("variables")),
		TimeZone:     strings.TrimSpace(c.FormValue("timezone")),
	}
	for line := range strings.Lines(c.FormValue("labels")) {
		if key, usual, _ := strings.Cut(line, ":"); strings.TrimSpace(line) != "" {
			settings.Labels = append(settings.Labels, rules.LabelDefinition{Key: strings.TrimSpace(key), Values: commaList(usual)})
		}
	}
	ctx, caller := who(c)
	if err := s.Settings.Update(ctx, caller, settings); err != nil {
		return err
	}
	return s.done(c, "", "The settings are saved.")
}

// parseVariables reads lines of "name: value".
func parseVariables(text string) map[string]string {
	variables := map[string]string{}
	for line := range strings.Lines(text) {
		if name, value, _ := strings.Cut(line, ":"); strings.TrimSpace(line) != "" {
			variables[strings.TrimSpace(name)] = strings.TrimSpace(value)
		}
	}
	return variables
}
