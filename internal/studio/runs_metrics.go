package studio

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/lists"
)

// metricRows lays a run's figures out as DQX's metrics table has them.
func metricRows(run rules.Run, outcome rules.Outcome, ran []rules.Rule) []rules.MetricRow {
	result, count := outcome.Result, func(n int64) string { return strconv.FormatInt(n, 10) }
	common := rules.MetricRow{
		RunID: run.ID, RunName: "dqx", Input: run.Table.String(), Checks: "dq_quality_rules", Fingerprint: check.SetFingerprint(ran),
		RunTime: run.StartedAt, ErrorColumn: "_errors", WarnColumn: "_warnings", Metadata: sharedLabels(ran),
	}
	if outcome.Quarantine.Stored > 0 {
		common.Quarantine = "dq_quarantine_records"
	}
	var rows []rules.MetricRow
	for _, metric := range append([]rules.Metric{
		{Name: rules.MetricInputRows, Value: count(result.InputRows)}, {Name: rules.MetricErrorRows, Value: count(result.ErrorRows)},
		{Name: rules.MetricWarningRows, Value: count(result.WarningRows)}, {Name: rules.MetricValidRows, Value: count(result.ValidRows)},
		{Name: rules.MetricChecks, Value: checkMetrics(result)},
	}, outcome.Metrics...) {
		if metric.Problem == "" {
			common.ID, common.Name, common.Value = fmt.Sprintf("%s-%03d", run.ID, len(rows)), metric.Name, metric.Value
			rows = append(rows, common)
		}
	}
	return rows
}

func checkMetrics(result rules.Result) string {
	type counts struct {
		Name     string `json:"check_name"`
		Errors   int64  `json:"error_count"`
		Warnings int64  `json:"warning_count"`
	}
	text, _ := json.Marshal(lists.Map(result.Checks, func(c rules.CheckResult) counts { // strings and numbers cannot fail
		if c.Criticality == rules.CriticalityWarn {
			return counts{Name: c.Name, Warnings: c.FailedRows}
		}
		return counts{Name: c.Name, Errors: c.FailedRows}
	}))
	return string(text)
}

// sharedLabels returns those that every rule has with the same value.
func sharedLabels(ran []rules.Rule) map[string]string {
	shared := map[string]string{}
	for i, rule := range ran {
		if i == 0 {
			for _, label := range rule.Labels() {
				shared[label.Key] = label.Value
			}
		}
		maps.DeleteFunc(shared, func(key, value string) bool {
			return !slices.Contains(rule.Labels(), rules.Label{Key: key, Value: value})
		})
	}
	return shared
}
