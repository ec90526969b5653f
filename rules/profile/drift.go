package profile

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"dqstudio/rules"
)

// Compare lists what has changed from one profile to a later one, by more than a sample's noise.
func Compare(before, after rules.Profile) (drifts []rules.Drift) {
	if was, is := before.Options.Filter, after.Options.Filter; was != is {
		drifts = append(drifts, rules.Drift{Measure: "Filter, which may explain the rest", Before: cmp.Or(was, "none"), After: cmp.Or(is, "none")})
	}
	if was, is := before.TableRows(), after.TableRows(); was != is {
		drifts = append(drifts, rules.Drift{Measure: "Rows", Before: counted(was), After: counted(is)})
	}
	earlier := map[string]rules.ColumnProfile{}
	for _, c := range before.Columns {
		earlier[c.Name] = c
	}
	for _, c := range after.Columns {
		if was, found := earlier[c.Name]; found {
			drifts = append(drifts, columnDrift{was: was, is: c, sampled: before.Sample != nil || after.Sample != nil}.all()...)
		} else if len(before.Options.Columns) == 0 {
			drifts = append(drifts, rules.Drift{Column: c.Name, Measure: "Column", Before: "absent", After: c.Type})
		}
		delete(earlier, c.Name)
	}
	for _, c := range before.Columns {
		if _, gone := earlier[c.Name]; gone && len(after.Options.Columns) == 0 {
			drifts = append(drifts, rules.Drift{Column: c.Name, Measure: "Column", Before: c.Type, After: "absent"})
		}
	}
	return drifts
}

type columnDrift struct {
	was, is rules.ColumnProfile
	sampled bool
	found   []rules.Drift
}

func (d *columnDrift) note(changed bool, measure, before, after string) {
	if changed {
		d.found = append(d.found, rules.Drift{Column: d.is.Name, Measure: measure, Before: before, After: after})
	}
}

// noteShare notes a share that has moved by more than least and than chance would move it or,
// when every row was read, that has stopped being none.
func (d *columnDrift) noteShare(measure string, least float64, was, wasOf, is, isOf int64) {
	before, after, pooled := share(was, wasOf), share(is, isOf), share(was+is, wasOf+isOf)
	noise := 3 * math.Sqrt(pooled*(1-pooled)*(share(1, wasOf)+share(1, isOf)))
	d.note(math.Abs(after-before) > max(least, noise) || !d.sampled && was == 0 && is > 0, measure, percent(before), percent(after))
}

func (d columnDrift) all() []rules.Drift {
	was, is := d.was, d.is
	d.note(was.Type != is.Type, "Type", was.Type, is.Type)
	if was.Rows() == 0 || is.Rows() == 0 {
		return d.found
	}
	d.noteShare("Missing", 0.005, was.Nulls, was.Rows(), is.Nulls, is.Rows())
	if was.Family() != is.Family() || was.Present == 0 || is.Present == 0 {
		return d.found
	}
	d.note(was.Present >= fewestRows && was.Distinct == was.Present && is.Distinct < is.Present && !d.sampled && isIdentifier(is),
		"Repeated values", "none", counted(is.Present-is.Distinct))
	if max(was.Distinct, is.Distinct) <= topValues && was.Singles*2 < was.Distinct && (is.Spread == nil || was.Distinct <= 10) {
		d.compareValues()
	} else if was.Text != nil && is.Text != nil {
		d.comparePatterns()
	}
	if was.Spread != nil && is.Spread != nil {
		d.compareSpreads(was.Spread, is.Spread)
	}
	return d.found
}

func rowsOf(list []rules.Frequency, value string) int64 {
	if i := slices.IndexFunc(list, func(f rules.Frequency) bool { return f.Value == value }); i >= 0 {
		return list[i].Rows
	}
	return 0
}

func (d *columnDrift) compareValues() {
	var added, gone []string
	for _, value := range d.is.Top {
		if before := rowsOf(d.was.Top, value.Value); before > 0 {
			d.noteShare("Share of "+value.Value, 0.05, before, d.was.Present, value.Rows, d.is.Present)
		} else if !d.sampled || value.Rows >= 5 {
			added = append(added, value.Value)
		}
	}
	for _, value := range d.was.Top {
		if rowsOf(d.is.Top, value.Value) == 0 && (!d.sampled || value.Rows >= 5) {
			gone = append(gone, value.Value)
		}
	}
	d.note(len(added) > 0, "New values", "absent", strings.Join(added, ", "))
	d.note(len(gone) > 0, "Values that have gone", strings.Join(gone, ", "), "absent")
}

func (d *columnDrift) comparePatterns() {
	was, is := d.was.Text, d.is.Text
	d.noteShare("Blank", 0.005, was.Blanks, d.was.Present, is.Blanks, d.is.Present)
	for _, pattern := range is.Patterns {
		if len(was.Patterns) < 10 && share(pattern.Rows, is.PatternRows) >= 0.01 {
			d.noteShare("Pattern "+pattern.Value, 0.1, rowsOf(was.Patterns, pattern.Value), was.PatternRows, pattern.Rows, is.PatternRows)
		}
	}
}

// compareSpreads does not remark on dates and identifiers that have grown, as they should.
func (d *columnDrift) compareSpreads(was, is *rules.Spread) {
	span := was.High - was.Low
	d.note(!d.sampled && is.Low < was.Low-span/4, "Lowest", d.was.Min, d.is.Min)
	if d.is.Family() == rules.FamilyTime || isIdentifier(d.is) || isSerial(d.is) {
		return
	}
	d.note(!d.sampled && is.High > was.High+span/4, "Highest", d.was.Max, d.is.Max)
	d.noteShare("Negative", 0.02, was.Negatives, was.Rows, is.Negatives, is.Rows)
	middle := was.At(0.95).Number - was.At(0.05).Number
	least := middle * max(0.1, 3/math.Sqrt(float64(min(was.Rows, is.Rows))))
	for _, q := range []struct {
		share, slack float64
		measure      string
	}{{0.5, 1, "Median"}, {0.05, 2, "5th percentile"}, {0.95, 2, "95th percentile"}} {
		before, after := was.At(q.share), is.At(q.share)
		d.note(math.Abs(after.Number-before.Number) > q.slack*least, q.measure, before.Value, after.Value)
	}
}
