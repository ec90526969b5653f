package profile

import (
	"database/sql"
	"math"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// These keep the statement within Postgres's limit on columns, and its cost within reason.
const mostTrends, mostCategories = 1500, 20

// measureTrends finds the numbers that rise or fall as time goes by, which will leave today's range,
// and the categories that keep gaining values.
func (t *taking) measureTrends() error {
	clock, found := clockOf(t.profile.Columns)
	if !found {
		return nil
	}
	var measures []sqlexpr.Expr
	var keep []func(float64)
	when, categories := asNumber(clock.Kind, sqlexpr.Column(clock.Path...)), 0
	for _, c := range t.profile.Columns[:min(len(t.profile.Columns), mostTrends)] {
		switch value := sqlexpr.Column(c.Path...); {
		case c.Family() == rules.FamilyNumber && varies(c) && c.Name != clock.Name:
			measures = append(measures, sqlexpr.Call("covar_samp", asNumber(c.Kind, value), when))
			keep = append(keep, func(covariance float64) {
				c.Spread.Trend = math.Round(100*max(-1, min(1, covariance / *c.Spread.Deviation / *clock.Spread.Deviation))) / 100
			})
		case c.Text != nil && c.Distinct <= topValues && clock.Family() == rules.FamilyTime && categories < mostCategories:
			categories++
			measures = append(measures, sqlexpr.Build("CAST(count(DISTINCT CASE WHEN $1 > $2 THEN NULL ELSE $3 END) AS DOUBLE)", when, sqlexpr.Double(clock.Spread.At(0.5).Number), value))
			keep = append(keep, func(early float64) { c.Text.Newcomers = max(c.Distinct-int64(early), 0) })
		}
	}
	items, err := t.compile(measures...)
	if err != nil || len(items) == 0 {
		return err
	}
	return t.Query(t.statement("SELECT "+strings.Join(items, ", ")+" FROM "+t.Relation+" t"), func(scan func(...any) error) error {
		values, fields := make([]sql.NullFloat64, len(items)), make([]any, len(items))
		for i := range values {
			fields[i] = &values[i]
		}
		err := scan(fields...)
		for i, value := range values {
			keep[i](value.Float64)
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
