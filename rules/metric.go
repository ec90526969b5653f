package rules

import "time"

// Metric is one of DQX's summary metrics, or a custom one.
type Metric struct {
	Name string `json:"metric_name"`
	// Value is "" for NULL.
	Value string `json:"metric_value"`
	// Problem says why a custom metric that fits the table has no value.
	Problem string `json:"problem,omitempty"`
	// From is what Value or Problem may quote. A Mask removes it.
	From []Origin `json:"from,omitempty" hidden:"true"`
}

// The metrics that every run has.
const (
	MetricInputRows   = "input_row_count"
	MetricErrorRows   = "error_row_count"
	MetricWarningRows = "warning_row_count"
	MetricValidRows   = "valid_row_count"
	MetricChecks      = "check_metrics"
)

// BuiltInMetrics lists them. They hold only counts.
var BuiltInMetrics = []string{MetricInputRows, MetricErrorRows, MetricWarningRows, MetricValidRows, MetricChecks}

// MetricRow is a row of DQX's metrics table.
type MetricRow struct {
	ID          string            `json:"-"`
	RunID       string            `json:"run_id"`
	RunName     string            `json:"run_name"`
	Input       string            `json:"input_location"`
	Output      string            `json:"output_location"`
	Quarantine  string            `json:"quarantine_location"`
	Checks      string            `json:"checks_location"`
	Fingerprint string            `json:"rule_set_fingerprint"`
	Name        string            `json:"metric_name"`
	Value       string            `json:"metric_value"`
	RunTime     time.Time         `json:"run_time"`
	ErrorColumn string            `json:"error_column_name"`
	WarnColumn  string            `json:"warning_column_name"`
	Metadata    map[string]string `json:"user_metadata"`
}

// CustomMetric is an aggregate that runs compute on each table that has its columns.
type CustomMetric struct {
	Name string `json:"name"`
	// Expression is Spark SQL.
	Expression string `json:"expression"`
	// Tables is a pattern for MatchesTable.
	Tables string `json:"tables,omitempty"`
}

// Monitoring is the settings of runs.
type Monitoring struct {
	Head `json:"-"`
	// RetentionDays is how long runs, metrics, closed incidents and inboxes are kept.
	RetentionDays  int            `json:"retention_days"`
	QuarantineDays int            `json:"quarantine_retention_days"`
	QuarantineRows int64          `json:"quarantine_rows" doc:"The most failing rows that a run keeps."`
	Metrics        []CustomMetric `json:"custom_metrics"`
}

// DefaultMonitoring holds until an admin changes it.
func DefaultMonitoring() Monitoring {
	return Monitoring{RetentionDays: 90, QuarantineDays: 30, QuarantineRows: 100_000, Metrics: []CustomMetric{}}
}
