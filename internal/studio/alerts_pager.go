package studio

import (
	"context"
	"slices"

	"dqstudio/rules"
)

// acknowledge tells each pager that hears of an incident that someone is on it. A pager has one alert
// for a suite, so it is told only when none of the suite's incidents that it hears of is unattended.
func (a *Alerts) acknowledge(ctx context.Context, attended rules.Incident) error {
	alerting, err := a.state.Alerting(ctx)
	pagers := slices.DeleteFunc(slices.Clone(alerting.Channels), func(channel rules.Channel) bool { return channel.Kind != rules.PagerDuty })
	if err != nil || len(pagers) == 0 {
		return err
	}
	run := rules.Run{Table: attended.Suite.Table, Suite: attended.Suite, FinishedAt: timeOf(ctx)}
	settings, err := a.state.TableSettings(ctx, run.Table, run.Table.SchemaName())
	if err != nil {
		return err
	}
	incidents, err := a.state.IncidentsAround(ctx, run)
	if err != nil {
		return err
	}
	message := rules.RunMessage(run, nil, nil, 0)
	message.Subject, message.Acknowledged = run.Suite.String()+": acknowledged", true
	var queued []rules.Delivery
	for _, pager := range pagers {
		hears := func(incident rules.Incident) bool {
			return alerting.ChannelsFor(incident.Finding, run.Suite, settings.Ownership(run.Table))[pager.Name]
		}
		unattended := func(incident rules.Incident) bool { return incident.Status == rules.IncidentOpen && hears(incident) }
		if hears(attended) && !slices.ContainsFunc(incidents, unattended) {
			queued = append(queued, rules.Delivery{Head: rules.Head{ID: rules.NewID()}, Channel: pager.Name, Message: message})
		}
	}
	return a.queue(ctx, queued)
}
