package runner

import (
	"time"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// failuresType is the type that DQX gives _errors and _warnings.
var failuresType, _ = sqlexpr.ParseType(`ARRAY<STRUCT<name: STRING, message: STRING, columns: ARRAY<STRING>, filter: STRING,
	function: STRING, run_time: TIMESTAMP, run_id: STRING, user_metadata: MAP<STRING, STRING>,
	rule_fingerprint: STRING, rule_set_fingerprint: STRING, skipped: BOOLEAN>>`)

// entry is a check's item in those columns, as the JSON before and after its message.
type entry struct{ before, after string }

func entriesOf(reasons []rules.Reason) []entry {
	return lists.Map(reasons, func(reason rules.Reason) entry {
		return entry{`{"name":` + string(appendString(nil, reason.Name)) + `,"message":`, "," + reason.Details[1:]}
	})
}

func (j *job) reasons(runID string) []rules.Reason {
	runTime, setFingerprint := j.now().UTC().Format(time.RFC3339), check.SetFingerprint(j.Rules)
	reasons := make([]rules.Reason, len(j.checks))
	for i, c := range j.checks {
		columns, filter, metadata := c.Rule.Argument("columns"), rules.Null(), rules.Map()
		if column := c.Rule.Argument("column"); column.IsSet() {
			columns = rules.List(column)
		} else if !columns.IsSet() {
			columns = rules.Null()
		}
		if c.Rule.Filter() != "" {
			filter = rules.Text(c.Rule.Filter())
		}
		for _, field := range c.Rule.Get("user_metadata").Fields {
			metadata = metadata.With(field.Key, rules.Text(field.Value.String()))
		}
		rest := rules.Map().With("columns", columns).With("filter", filter).With("function", rules.Text(c.Rule.Function())).
			With("run_time", rules.Text(runTime)).With("run_id", rules.Text(runID)).With("user_metadata", metadata).
			With("rule_fingerprint", rules.Text(c.Fingerprint())).With("rule_set_fingerprint", rules.Text(setFingerprint)).
			With("skipped", rules.Null())
		reasons[i] = rules.Reason{Name: j.verdicts[i].Name, Criticality: j.verdicts[i].Criticality, Details: rest.String()}
	}
	for _, p := range j.parts {
		for _, step := range p.steps {
			reason, failure := &reasons[p.position[step]], j.failureOf(p, step)
			reason.Columns, reason.Quoting = failure.Columns, failure.Quoting
		}
	}
	return reasons
}

// failuresCell lists the failures of one criticality as JSON. It is NULL, never empty.
func failuresCell(entries []entry, failures []rules.Failure, criticality rules.Criticality) rules.Cell {
	list := make([]byte, 0, 1024)
	for _, failure := range failures {
		if failure.Criticality == criticality {
			e := entries[failure.Check]
			list = append(appendString(append(append(list, ','), e.before...), failure.Message), e.after...)
		}
	}
	if len(list) == 0 {
		return rules.Cell{Null: true}
	}
	list[0] = '['
	return rules.Cell{Text: string(append(list, ']'))}
}
