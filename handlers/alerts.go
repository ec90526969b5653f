package handlers

import (
	"strings"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/views"
)

func (s *Server) showAlerts(c echo.Context) (err error) {
	ctx, caller := who(c)
	page := views.AlertsPage{Query: c.QueryParams(), Lacks: s.Alerts.Lacks}
	if page.Alerting, err = s.Alerts.Get(ctx, caller); err != nil {
		return err
	}
	page.Deliveries, err = s.Alerts.Deliveries(ctx, caller, c.QueryParam("troubled") == "true", rules.Paging{Limit: 20, Cursor: c.QueryParam("cursor")})
	if err != nil {
		return err
	}
	return s.render(c, views.Alerts(page))
}

func (s *Server) showAlertNotice(c echo.Context) error {
	ctx, caller := who(c)
	troubled, err := s.Alerts.Deliveries(studio.Recent(ctx), caller, true, rules.Paging{Limit: 1})
	if err != nil {
		return err
	}
	return s.render(c, views.AlertNotice(troubled.Items))
}

func (s *Server) saveChannel(c echo.Context) error {
	ctx, caller := who(c)
	text := func(name string) string { return strings.TrimSpace(c.FormValue(name)) }
	alerting, err := s.Alerts.Get(ctx, caller)
	if err != nil {
		return err
	}
	stored, taken := alerting.Channel(text("name"))
	if taken && stored.Name != text("editing") {
		return rules.InvalidField("name", "There is already a channel of this name. Click it to change it.")
	}
	channel := rules.Channel{Name: text("name"), Kind: rules.ChannelKind(text("kind")), Severities: stored.Severities}
	// The form also sends the fields that it hides for this kind.
	if channel.Kind != rules.Email {
		channel.AddressVariable = text("address_variable")
	}
	switch channel.Kind {
	case rules.Webhook:
		channel.SigningVariable, channel.AuthVariable = text("signing_variable"), text("auth_variable")
	case rules.Email, rules.Slack, rules.Discord:
		channel.Target = text("target")
	}
	if _, err := s.Alerts.SaveChannel(ctx, caller, channel); err != nil {
		return err
	}
	return s.done(c, "/admin/alerts", "The channel is saved. It gets the alerts that a route sends to it.")
}

func (s *Server) testChannel(c echo.Context) error {
	ctx, caller := who(c)
	if _, err := s.Alerts.Test(ctx, caller, c.FormValue("name")); err != nil {
		return err
	}
	return s.done(c, "", "The test was delivered.")
}

func (s *Server) deleteChannel(c echo.Context) error {
	ctx, caller := who(c)
	if err := s.Alerts.DeleteChannel(ctx, caller, c.FormValue("name")); err != nil {
		return err
	}
	return s.done(c, "/admin/alerts", "The channel and its routes are deleted.")
}

func (s *Server) addRoute(c echo.Context) error {
	ctx, caller := who(c)
	_, err := s.Alerts.AddRoute(ctx, caller, rules.Route{
		Channel: c.FormValue("channel"), Type: rules.AlertType(c.FormValue("alert_type")), Table: c.FormValue("table_pattern"),
		Owner: c.FormValue("owner"), Domain: c.FormValue("domain"), Severity: rules.Criticality(c.FormValue("severity")), Fallback: c.FormValue("fallback") == "true",
	})
	if err != nil {
		return err
	}
	return s.done(c, "", "The route is added.")
}

func (s *Server) deleteRoute(c echo.Context) error {
	ctx, caller := who(c)
	if err := s.Alerts.DeleteRoute(ctx, caller, c.Param("id")); err != nil {
		return err
	}
	return s.done(c, "", "The route is deleted.")
}

func (s *Server) resend(c echo.Context) error {
	ctx, caller := who(c)
	if _, err := s.Alerts.Resend(ctx, caller, c.Param("id")); err != nil {
		return err
	}
	return s.done(c, "", "It is being sent again.")
}
