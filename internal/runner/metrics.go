package runner

import (
	"errors"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// measure computes the custom metrics that fit the table, in one statement unless one of them breaks it.
func (j *job) measure(wanted []rules.CustomMetric) ([]rules.Metric, error) {
	if len(j.parts) == 0 || j.parts[0].returned {
		return nil, nil
	}
	var metrics, refused []rules.Metric
	var compiled, written []string
	for _, metric := range wanted {
		sql, err := j.parts[0].Aggregate(metric.Expression)
		if sqlexpr.KindOf(err) == sqlexpr.UnknownColumn && metric.Tables == "" {
			continue // it is meant for other tables
		} else if err != nil {
			refused = append(refused, rules.Metric{Name: metric.Name, Problem: err.Error()})
			continue
		}
		metrics, compiled, written = append(metrics, rules.Metric{Name: metric.Name}), append(compiled, sql), append(written, metric.Expression)
	}
	err := j.fillMetrics(metrics, compiled)
	for i := range metrics {
		j.traceMetric(&metrics[i], written[i])
	}
	return append(metrics, refused...), err
}

func (j *job) fillMetrics(metrics []rules.Metric, compiled []string) error {
	if len(metrics) == 0 {
		return nil
	}
	rows, err := j.query(j.parts[0], j.parts[0].Aggregates(compiled))
	switch half := len(metrics) / 2; {
	case err == nil:
		for i := range metrics {
			metrics[i].Value = rows[0][i].Text
		}
	case !isStatementFault(err):
		return err
	case half == 0:
		metrics[0].Problem = err.Error()
	default:
		return errors.Join(j.fillMetrics(metrics[:half], compiled[:half]), j.fillMetrics(metrics[half:], compiled[half:]))
	}
	return nil
}
