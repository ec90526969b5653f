package demo

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"dqstudio/internal/studio"
	"dqstudio/rules"
)

const (
	// historyDays gives the last run three earlier ones on its weekday.
	historyDays = 22
	// The mishaps, in days before the last run.
	doubleLoadDay, halfLoadDay = 12, 5
)

// playHistory gives the studio some weeks of runs. It puts the tables in dir back as they were on each
// day, and has real schedules fire on them.
func (s *seeder) playHistory(dir string) {
	past := &pastTables{dir: dir, lines: map[string][]string{}}
	last := time.Now().UTC().Add(-time.Minute).Truncate(time.Minute)
	first := last.AddDate(0, 0, 1-historyDays)
	s.watch(first)
	for daysAgo := historyDays - 1; daysAgo >= 0; daysAgo-- {
		at := last.AddDate(0, 0, -daysAgo)
		s.do(func() error { return past.rewind(at, daysAgo) })
		s.do(func() error { return s.app.CatchUp(studio.At(s.ctx, at)) })
		if daysAgo == doubleLoadDay || daysAgo == 0 { // Two profiles that differ, for their drift.
			s.do(func() error {
				return errOf(s.app.Profiles.Take(s.ctx, s.steward, table("sales", "orders"), rules.ProfileOptions{}))
			})
		}
	}
	s.do(func() error { return s.app.Inbox.MarkRead(studio.At(s.ctx, last.Add(-time.Hour)), s.steward) })
	s.respond()
}

// watch sets up the schedules, to fire first at a time.
func (s *seeder) watch(first time.Time) {
	settings := rules.DefaultMonitoring()
	settings.Metrics = []rules.CustomMetric{{Name: "mean_amount", Expression: "round(avg(amount), 2)", Tables: "sales.orders"}}
	s.do(func() error { return s.app.Monitoring.Update(s.ctx, s.admin, settings) })
	s.do(func() error {
		return s.app.Tables.SetWatch(s.ctx, s.admin, table("sales", "orders"), rules.Watch{NewRowsBy: "ordered_at"})
	})
	for _, schedule := range []rules.Schedule{{
		Name: "Orders and customers", Timing: rules.Timing{Cron: first.Format("4 15 * * *")},
		Scope: rules.RunScope{Places: []rules.TableName{table("sales", "customers"), table("sales", "orders")}},
	}, {
		Name: "The rest, weekly", Timing: rules.Timing{Cron: first.Format("4 15 * * Mon")},
		Scope: rules.RunScope{Places: []rules.TableName{table("catalog", ""), table("finance", ""), table("web", ""), table("sales", "order_items"), table("sales", "revenue_by_segment")}},
	}} {
		s.do(func() error {
			return errOf(s.app.Schedules.Save(studio.At(s.ctx, first.Add(-time.Hour)), s.admin, schedule))
		})
	}
}

// respond has someone deal with some of the incidents that are left.
func (s *seeder) respond() {
	handlings := map[string]studio.Handling{
		"status_known": {Action: studio.Acknowledge, Note: "Most of these are refunds. A change to the rule is in review."},
		"sku_format":   {Action: studio.Snooze, Length: 7 * day, Note: "The catalogue is being recoded this week."},
	}
	s.do(func() error {
		open, err := s.app.Incidents.List(s.ctx, s.admin, rules.IncidentFilter{})
		for _, incident := range open.Items {
			if handling, ok := handlings[incident.Title]; ok && err == nil {
				_, err = s.app.Incidents.Handle(s.ctx, s.admin, incident.ID, handling)
			}
		}
		return err
	})
	s.do(func() error {
		return errOf(s.app.Schedules.Save(s.ctx, s.admin, rules.Schedule{
			Name: "New orders, hourly", Timing: rules.Timing{Every: time.Hour}, NewRowsOnly: true, Paused: true,
			Scope: rules.RunScope{Places: []rules.TableName{table("sales", "orders")}},
		}))
	})
}

// pastTables rewrites the tables that grow, whose rows are in order of time.
type pastTables struct {
	dir string
	// lines holds each file as it is today.
	lines map[string][]string
}

func (p *pastTables) rewind(at time.Time, daysAgo int) error {
	const signupDate, orderedAt = 4, 6
	err := p.write("sales/customers.csv", signupDate, at, daysAgo, func(lines []string) []string {
		if daysAgo == halfLoadDay {
			return lines[:len(lines)*6/10]
		}
		return lines
	})
	if err != nil {
		return err
	}
	return p.write("sales/orders.csv", orderedAt, at, daysAgo, func(lines []string) []string {
		if daysAgo == doubleLoadDay {
			return slices.Concat(lines, lines[len(lines)-1000:])
		}
		return lines
	})
}

func (p *pastTables) write(name string, timeColumn int, at time.Time, daysAgo int, mishap func([]string) []string) error {
	path := filepath.Join(p.dir, name)
	if p.lines[name] == nil {
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		p.lines[name] = slices.Collect(strings.Lines(string(content)))
	}
	lines := p.lines[name]
	for daysAgo > 0 && strings.Split(lines[len(lines)-1], ",")[timeColumn] > at.Format(time.DateTime) {
		lines = lines[:len(lines)-1]
	}
	return os.WriteFile(path, []byte(strings.Join(mishap(lines), "")), 0o644)
}
