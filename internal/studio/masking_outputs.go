package studio

import (
	"context"
	"errors"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/contract/registry"
	"dqstudio/rules/sqlexpr"
)

const maskedError = "The table could not be read, and " + rules.MaskedExplanation + "."

// maskRun masks a run for a reader who may see its tables' other values.
func maskRun(mask rules.Mask, run *rules.Run) {
	if run.Error != "" && run.Cause == rules.CauseEngine && mask.Hides(rules.AnyOf(run.Tables...)) {
		run.Error = maskedError
	}
	if run.Outcome != nil && !run.Outcome.Withheld {
		mask.Outcome(run.Outcome)
	}
}

// maskError masks an engine's complaint about a statement on some tables, which may quote a value.
func maskError(mask rules.Mask, err error, tables ...rules.TableName) error {
	if errors.Is(err, rules.ErrInvalid) && mask.Hides(rules.AnyOf(tables...)) {
		return rules.Errorf(rules.ErrInvalid, maskedError)
	}
	return err
}

// personalIn lists the personal columns of some tables.
func (m *masking) personalIn(ctx context.Context, tables rules.NamedTables) (origins []rules.Origin) {
	for _, table := range tables {
		for _, column := range m.personalOf(ctx, table) {
			origins = append(origins, rules.OriginOf(table, column))
		}
	}
	return origins
}

// stillMasked refuses a task's output if a column has been classed since. A task masks its own
// output, for all, and nothing else can tell where its values are.
func (m *masking) stillMasked(ctx context.Context, run rules.Run) error {
	for _, origin := range m.personalIn(ctx, run.Tables) {
		if then := run.Outcome.MaskedInOutput; !slices.Contains(then, origin) && !slices.Contains(then, rules.OriginOf(origin.Table, rules.AnyColumn)) {
			return rules.Errorf(rules.ErrConflict, "More of %s is masked than when this was made, and it may quote personal data. Start it again.", origin.Table)
		}
	}
	return nil
}

// forTrial is forAll with the classes of a contract that need not have been saved.
func (m *masking) forTrial(ctx context.Context, read registry.Registered) rules.Mask {
	saved := m.forAll(ctx)
	return func(origin rules.Origin) bool {
		return personalColumns(declaredIn(classesIn(read, origin.Table)).personal).has(origin.Column) || saved(origin)
	}
}

// hidesExpression reports whether a column's name, or some SQL on the table, reads a masked column.
func hidesExpression(mask rules.Mask, table rules.Table, text string) bool {
	names := []string{strings.ToLower(text)}
	if parsed, err := sqlexpr.Parse(text); err == nil {
		names = append(names, sqlexpr.Mentioned(parsed)...)
	}
	return slices.ContainsFunc(names, func(name string) bool {
		return name == sqlexpr.EveryName && mask.Hides(rules.AnyOf(table.Name)) || mask(rules.OriginOf(table.Name, name))
	})
}

// valueFreeChecks are those that a profile suggests without putting any of its values in the rule.
var valueFreeChecks = []string{"is_not_null", "is_not_empty", "is_not_null_and_not_empty", "is_unique", "foreign_key", "has_valid_string_case", "has_valid_schema"}

// withoutPersonalValues drops the candidates that are made of a masked column's values, such as its
// range or its list, since viewers, exports and models all read rules.
func withoutPersonalValues(mask rules.Mask, candidates []rules.Candidate) []rules.Candidate {
	return slices.DeleteFunc(candidates, func(c rules.Candidate) bool {
		if function := c.Rule.Function(); strings.HasPrefix(function, "is_valid_") || slices.Contains(valueFreeChecks, function) {
			return false
		}
		return slices.ContainsFunc(check.Columns(c.Rule.WithKey("filter", rules.Value{})), func(column string) bool { return mask(rules.OriginOf(c.Table, column)) })
	})
}

// keepsMaskedColumns refuses a way of reading a file in which a masked column loses its name, since
// its values would then show under another. before is zero if the file could not be read.
func (m *masking) keepsMaskedColumns(ctx context.Context, caller rules.Caller, before, after rules.Table) error {
	onlyIn := func(one, other rules.Table) func(string) bool {
		return func(column string) bool {
			_, isInOne := one.Column(column)
			_, isInOther := other.Column(column)
			return isInOne && !isInOther
		}
	}
	declared, err := m.declared(ctx, after.Name)
	if classed := declared.personal(); err == nil && slices.ContainsFunc(classed, onlyIn(after, before)) && !slices.ContainsFunc(classed, onlyIn(before, after)) {
		return nil // it mends a reading that had lost one, and suspects covers any other
	}
	personal := m.personalOf(ctx, after.Name)
	for _, column := range personal {
		_, had := before.Column(column)
		if _, has := after.Column(column); !has && (had || before.Name.IsZero() || column == rules.AnyColumn) && m.maskFor(ctx, caller)(rules.OriginOf(after.Name, column)) {
			return rules.Errorf(rules.ErrForbidden, "Read that way, the file would show its personal data under other columns. That takes someone who may unmask it.")
		}
	}
	return nil
}

// withoutMaskedMetrics drops the rows of the custom metrics that a mask hides. Only their runs'
// outcomes say what each was made of.
func (i *Insights) withoutMaskedMetrics(ctx context.Context, mask rules.Mask, runs map[string]rules.Run, rows []rules.MetricRow) ([]rules.MetricRow, error) {
	var doubtful []string
	for _, row := range rows {
		if !slices.Contains(rules.BuiltInMetrics, row.Name) && mask.Hides(rules.AnyOf(runs[row.RunID].Table)) {
			doubtful = append(doubtful, row.RunID)
		}
	}
	outcomes, err := i.results.Outcomes(ctx, slices.Compact(doubtful))
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(rows, func(row rules.MetricRow) bool {
		outcome := outcomes[row.RunID]
		return outcome != nil && slices.ContainsFunc(outcome.Metrics, func(metric rules.Metric) bool { return metric.Name == row.Name && mask.Hides(metric.From) })
	}), nil
}
