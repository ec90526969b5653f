package studio

import (
	"dqstudio/internal/alert"
	"dqstudio/internal/telemetry"
)

// MonitoringConfig is what schedules and alerts need.
type MonitoringConfig struct {
	Alerts alert.Config
}

type monitoringServices struct {
	Schedules  *Schedules
	Quarantine *Quarantine
	Incidents  *Incidents
	Alerts     *Alerts
	Inbox      *Inbox
	Insights   *Insights
	Monitoring *Monitoring
	Meter      *telemetry.Meter
}

func (s *Studio) wireMonitoring(config Config) {
	s.Meter = telemetry.NewMeter(s.Runs.load)
	s.Alerts = &Alerts{state: config.State, sender: alert.NewSender(config.Monitoring.Alerts), wake: newBell(), meter: s.Meter}
	s.Inbox = &Inbox{state: config.State, alerts: s.Alerts, adminGroup: config.AdminGroup}
	s.Incidents = &Incidents{state: config.State, runs: s.Runs, alerts: s.Alerts, inbox: s.Inbox}
	s.Schedules = &Schedules{state: config.State, runs: s.Runs, tables: s.Tables}
	s.Quarantine = &Quarantine{results: config.Results, runs: s.Runs}
	s.Insights = &Insights{state: config.State, results: config.Results, runs: s.Runs, tables: s.Tables}
	s.Monitoring = &Monitoring{state: config.State, results: config.Results}
	s.Runs.rules, s.Runs.incidents, s.Runs.meter, s.Runs.workspace = s.Rules.ruleKind, s.Incidents, s.Meter, config.Workspace
	s.Reviews.onChange = append(s.Reviews.onChange, s.Inbox.tellOfChanges, s.Incidents.closeRetired)
	s.Reviews.onComment = append(s.Reviews.onComment, s.Inbox.tellOfComment)
}
