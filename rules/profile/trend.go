package profile

import (
	"database/sql"
	"math"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// mostTrends keeps the statement within Postgres's limit on columns.
const mostTrends = 1500

// measureTrends finds the numbers that rise or fall as time goes by, which will leave today's range.
func (t *taking) measureTrends() error {
	clock, found := clockOf(t.profile.Columns)
	if !found {
		return nil
	}
	var spreads []*rules.Spread
	var covariances []sqlexpr.Expr
	for _, c := range t.profile.Columns {
		if c.Family() == rules.FamilyNumber && varies(c) && c.Name != clock.Name && len(spreads) < mostTrends {
			spreads = append(spreads, c.Spread)
			covariances = append(covariances, sqlexpr.Call("covar_samp",
				asNumber(c.Kind, sqlexpr.Column(c.Path...)), asNumber(clock.Kind, sqlexpr.Column(clock.Path...))))
		}
	}
	items, err := t.compile(covariances...)
	if err != nil || len(items) == 0 {
		return err
	}
	return t.Query(t.statement("SELECT "+strings.Join(items, ", ")+" FROM "+t.Relation+" t"), func(scan func(...any) error) error {
		values, fields := make([]sql.NullFloat64, len(spreads)), make([]any, len(spreads))
		for i := range values {
			fields[i] = &values[i]
		}
		err := scan(fields...)
		for i, s := range spreads {
			s.Trend = math.Round(100*max(-1, min(1, values[i].Float64 / *s.Deviation / *clock.Spread.Deviation))) / 100
		}
		return err
	})
}

func varies(c rules.ColumnProfile) bool {
	return c.Spread != nil && c.Spread.Deviation != nil && *c.Spread.Deviation > 0
}

// clockOf picks the column that best tells newer rows from older ones.
func clockOf(columns []rules.ColumnProfile) (rules.ColumnProfile, bool) {
	for _, suits := range []func(rules.ColumnProfile) bool{
		func(c rules.ColumnProfile) bool { return c.Family() == rules.FamilyTime && !nameOf(c).has(birthWords) },
		func(c rules.ColumnProfile) bool { return nameOf(c).endsIn(clockWords) },
		isSerial,
	} {
		if i := slices.IndexFunc(columns, func(c rules.ColumnProfile) bool { return varies(c) && suits(c) }); i >= 0 {
			return columns[i], true
		}
	}
	return rules.ColumnProfile{}, false
}

// isSerial reports whether a column numbers its rows: whole numbers, all different, and evenly spread.
func isSerial(c rules.ColumnProfile) bool {
	s := c.Spread
	if s == nil || c.Family() != rules.FamilyNumber || !s.Whole || share(c.Distinct, c.Present) < 0.99 {
		return false
	}
	return s.At(0.99).Number-s.At(0.01).Number < 5*float64(c.Distinct)
}
