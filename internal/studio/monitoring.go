package studio

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/plan"
	"dqstudio/store"
)

const (
	fewestDays, mostDays = 1, 3650
	mostQuarantineRows   = 10_000_000
	mostMetrics          = 100
	sweepEvery           = 6 * time.Hour
)

// Monitoring keeps the settings of runs, and applies their retention.
type Monitoring struct {
	state   *store.State
	results *store.Results
}

// Get returns the settings, which hold no secrets.
func (m *Monitoring) Get(ctx context.Context) (rules.Monitoring, error) {
	return m.state.Monitoring(ctx)
}

// Ready reports whether the studio can serve.
func (m *Monitoring) Ready(ctx context.Context) error { return m.state.Ping(ctx) }

// IdlePoll is long enough for an idle database to stop in between. A SQL warehouse takes longest to.
func (m *Monitoring) IdlePoll() time.Duration {
	if m.state.Slow() {
		return sweepEvery
	}
	return 10 * time.Minute
}

// Update replaces the settings whose Revision the caller saw.
func (m *Monitoring) Update(ctx context.Context, caller rules.Caller, changed rules.Monitoring) error {
	if err := caller.RequireAdmin(); err != nil {
		return err
	}
	if err := validateMonitoring(changed).Err(); err != nil {
		return err
	}
	stored, err := m.state.Monitoring(ctx)
	if err != nil {
		return err
	}
	changed.ID = stored.ID
	changed.Record(entry(caller.Email, rules.ActionUpdate, rules.SubjectSettings, fmt.Sprintf(
		"Set runs to be kept for %d days, up to %d failing rows of each for %d days, and the custom metrics to %s",
		changed.RetentionDays, changed.QuarantineRows, changed.QuarantineDays, describeMetrics(changed.Metrics))))
	return m.state.SaveMonitoring(ctx, changed)
}

func describeMetrics(metrics []rules.CustomMetric) string {
	described := lists.Map(metrics, func(metric rules.CustomMetric) string {
		return metric.Expression + " as " + metric.Name + " on " + cmp.Or(metric.Tables, "every table")
	})
	return cmp.Or(strings.Join(described, "; "), "none")
}

var metricName = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)

const longestMetricName = 64

func validateMonitoring(settings rules.Monitoring) (problems rules.Problems) {
	refuse := func(field, format string, args ...any) {
		problems = append(problems, rules.Problem{Field: field, Message: fmt.Sprintf(format, args...)})
	}
	if settings.RetentionDays < fewestDays || settings.RetentionDays > mostDays {
		refuse("retention_days", "Give a number of days from %d to %d.", fewestDays, mostDays)
	}
	if settings.QuarantineDays < fewestDays || settings.QuarantineDays > mostDays {
		refuse("quarantine_retention_days", "Give a number of days from %d to %d.", fewestDays, mostDays)
	}
	if settings.QuarantineRows < 0 || settings.QuarantineRows > mostQuarantineRows {
		refuse("quarantine_rows", "Give a number of rows from 0 to %d.", mostQuarantineRows)
	}
	if len(settings.Metrics) > mostMetrics {
		refuse("custom_metrics", "There may be at most %d metrics.", mostMetrics)
		return problems
	}
	names := slices.Clone(rules.BuiltInMetrics)
	for _, metric := range settings.Metrics {
		if !metricName.MatchString(metric.Name) || utf8.RuneCountInString(metric.Name) > longestMetricName {
			refuse("custom_metrics", "%s needs a name of letters, digits and _, as in avg(amount) as mean_amount.", metric.Expression)
		} else if lists.ContainsFold(names, metric.Name) {
			refuse("custom_metrics", "There is already a metric called %s.", metric.Name)
		} else if err := plan.CheckAggregate(metric.Expression); err != nil {
			refuse("custom_metrics", "%s: %v.", metric.Name, strings.TrimSuffix(err.Error(), "."))
		}
		names = append(names, metric.Name)
	}
	return problems
}
