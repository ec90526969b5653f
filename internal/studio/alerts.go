package studio

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"dqstudio/internal/alert"
	"dqstudio/internal/telemetry"
	"dqstudio/rules"
	"dqstudio/store"
)

const mostChannels, mostRoutes = 100, 500

// Alerts keeps the channels and routes, and delivers messages.
type Alerts struct {
	state  *store.State
	sender *alert.Sender
	wake   bell
	meter  *telemetry.Meter
}

// Get returns the channels and routes.
func (a *Alerts) Get(ctx context.Context, caller rules.Caller) (rules.Alerting, error) {
	if err := caller.RequireAdmin(); err != nil {
		return rules.Alerting{}, err
	}
	return a.state.Alerting(ctx)
}

// Lacks says what this process's environment lacks for a channel, or "".
func (a *Alerts) Lacks(channel rules.Channel) string { return a.sender.Lacks(channel) }

// CanMail reports whether a mail server is set.
func (a *Alerts) CanMail() bool { return a.Lacks(rules.Channel{Kind: rules.Email}) == "" }

func (a *Alerts) change(ctx context.Context, caller rules.Caller, change func(*rules.Alerting) (summary string, err error)) error {
	alerting, err := a.Get(ctx, caller)
	if err != nil {
		return err
	}
	summary, err := change(&alerting)
	if err != nil {
		return err
	}
	return a.save(ctx, caller.Email, alerting, summary)
}

func (a *Alerts) save(ctx context.Context, actor string, alerting rules.Alerting, summary string) error {
	if len(alerting.Channels) > mostChannels || len(alerting.Routes) > mostRoutes {
		return rules.Errorf(rules.ErrTooLarge, "There may be at most %d channels and %d routes.", mostChannels, mostRoutes)
	}
	alerting.Record(entry(actor, rules.ActionUpdate, rules.SubjectSettings, summary))
	return a.state.SaveAlerting(ctx, alerting)
}

// SaveChannel adds a channel, or replaces the one that has its name.
func (a *Alerts) SaveChannel(ctx context.Context, caller rules.Caller, channel rules.Channel) (rules.Channel, error) {
	channel.Origin = ""
	err := a.change(ctx, caller, func(alerting *rules.Alerting) (string, error) {
		err := putChannel(alerting, &channel)
		return fmt.Sprintf("Saved the %s channel %s", channel.Kind, channel.Name), err
	})
	return channel, err
}

func putChannel(alerting *rules.Alerting, channel *rules.Channel) (err error) {
	if channel.Name, err = oneLine("name", channel.Name); err != nil {
		return err
	}
	if err := alert.Validate(*channel).Err(); err != nil {
		return err
	}
	if at := slices.IndexFunc(alerting.Channels, func(c rules.Channel) bool { return strings.EqualFold(c.Name, channel.Name) }); at >= 0 {
		channel.Name = alerting.Channels[at].Name // as its routes spell it
		alerting.Channels[at] = *channel
	} else {
		alerting.Channels = append(alerting.Channels, *channel)
	}
	return nil
}

// DeleteChannel removes a channel and the routes to it.
func (a *Alerts) DeleteChannel(ctx context.Context, caller rules.Caller, name string) error {
	return a.change(ctx, caller, func(alerting *rules.Alerting) (string, error) {
		channel, found := alerting.Channel(name)
		if !found {
			return "", errNoChannel(name)
		}
		alerting.Channels = slices.DeleteFunc(alerting.Channels, func(c rules.Channel) bool { return c.Name == channel.Name })
		alerting.Routes = slices.DeleteFunc(alerting.Routes, func(route rules.Route) bool { return route.Channel == channel.Name })
		return "Deleted the channel " + channel.Name + " and its routes", nil
	})
}

func errNoChannel(name string) error {
	return rules.Errorf(rules.ErrNotFound, "There is no channel %s.", name)
}

// AddRoute adds a route, unless there is one just like it.
func (a *Alerts) AddRoute(ctx context.Context, caller rules.Caller, route rules.Route) (rules.Route, error) {
	route.Origin = ""
	err := a.change(ctx, caller, func(alerting *rules.Alerting) (string, error) {
		err := putRoute(alerting, &route)
		return "Routed " + route.String(), err
	})
	return route, err
}

func putRoute(alerting *rules.Alerting, route *rules.Route) (err error) {
	channel, found := alerting.Channel(route.Channel)
	switch {
	case !found:
		return rules.InvalidField("channel", "There is no channel %q. Add it first.", route.Channel)
	case route.Type != "" && !slices.Contains(rules.AlertTypes, route.Type):
		return rules.InvalidField("alert_type", "There is no type of alert %q. The types are %s.", route.Type, rules.AlertTypes)
	case route.Severity != "" && route.Severity != rules.CriticalityError && route.Severity != rules.CriticalityWarn:
		return rules.InvalidField("severity", "The severity is error or warn.")
	}
	for field, text := range map[string]*string{"table_pattern": &route.Table, "owner": &route.Owner, "domain": &route.Domain} {
		if *text, err = oneLine(field, *text); err != nil {
			return err
		}
	}
	route.Channel = channel.Name
	route.ID = derivedID(route.String(), route.Origin)
	if !slices.Contains(alerting.Routes, *route) {
		alerting.Routes = append(alerting.Routes, *route)
	}
	return nil
}

// DeleteRoute removes a route.
func (a *Alerts) DeleteRoute(ctx context.Context, caller rules.Caller, id string) error {
	return a.change(ctx, caller, func(alerting *rules.Alerting) (string, error) {
		at := slices.IndexFunc(alerting.Routes, func(route rules.Route) bool { return route.ID == id })
		if at < 0 {
			return "", rules.Errorf(rules.ErrNotFound, "There is no such route.")
		}
		summary := "Stopped routing " + alerting.Routes[at].String()
		alerting.Routes = slices.Delete(alerting.Routes, at, at+1)
		return summary, nil
	})
}

// Import replaces the channels and routes that came from an origin, such as a file that the operator
// gave at start. Secrets give values to variables that the environment lacks, and stay in memory.
func (a *Alerts) Import(ctx context.Context, origin string, imported rules.Alerting, secrets map[string]string) error {
	a.sender.Provide(secrets)
	stored, err := a.state.Alerting(ctx)
	if err != nil {
		return err
	}
	changed := stored
	changed.Channels = slices.DeleteFunc(slices.Clone(stored.Channels), func(c rules.Channel) bool { return c.Origin == origin })
	changed.Routes = slices.DeleteFunc(slices.Clone(stored.Routes), func(route rules.Route) bool { return route.Origin == origin })
	for _, channel := range imported.Channels {
		if _, taken := changed.Channel(channel.Name); taken {
			continue // an admin's own stays as it is
		}
		channel.Origin = origin
		if err := putChannel(&changed, &channel); err != nil {
			return fmt.Errorf("the channel %s: %w", channel.Name, err)
		}
	}
	for _, route := range imported.Routes {
		route.Origin = origin
		if err := putRoute(&changed, &route); err != nil {
			return fmt.Errorf("the route to %s: %w", route.Channel, err)
		}
	}
	if reflect.DeepEqual(changed, stored) {
		return nil
	}
	return a.save(ctx, origin, changed, fmt.Sprintf("Imported %d channels and %d routes", len(imported.Channels), len(imported.Routes)))
}
