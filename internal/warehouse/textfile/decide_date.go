package textfile

import (
	"fmt"
	"regexp"
	"time"

	"dqstudio/internal/warehouse/cell"
	"dqstudio/rules"
)

const (
	bothOrders = cell.DayFirstProven | cell.MonthFirstProven
	spellings  = cell.ISO | cell.YearFirst | cell.YearLast | cell.MonthNamed
)

func (j *judge) datePlan() plan {
	// A date that is spelled unlike the others may be the very fault that a rule is looking for.
	if used := j.traits & spellings; used&(used-1) != 0 {
		one, other := j.first(used&-used), j.first(used&(used-1))
		return j.stayText(optionTypes, other, "%q is spelled unlike %q (line %d): set the column's type to read both as dates", other.text, one.text, one.line)
	}
	monthFirst, settled := j.dateOrder()
	switch {
	case !settled:
		return textPlan
	case j.traits.Has(cell.Clock):
		return plan{kind: rules.TypeTimestamp, monthFirst: monthFirst}
	}
	return plan{kind: rules.TypeDate, monthFirst: monthFirst}
}

// dateOrder goes by the option, then the column, then the file's other columns.
func (j *judge) dateOrder() (monthFirst, settled bool) {
	if j.options.DateOrder != "" {
		against := cell.MonthFirstProven
		if monthFirst = j.options.DateOrder == rules.MonthFirst; monthFirst {
			against = cell.DayFirstProven
		}
		if odd := j.first(against); odd.line > 0 && j.fixed == "" {
			j.stayText(optionDateOrder, odd, "%q is no date in the order %s", odd.text, j.options.DateOrder)
			return false, false
		}
		return monthFirst, true
	}
	proven := j.traits & bothOrders
	if proven == 0 && j.traits.Has(cell.OrderInDoubt) {
		if proven = j.proven & bothOrders; proven == 0 || proven == bothOrders {
			doubt := j.first(cell.OrderInDoubt)
			j.stayText(optionDateOrder, doubt, "%q could have the day or the month first: set the date order", doubt.text)
			return false, false
		}
	}
	switch short := j.first(cell.ShortYear); {
	case proven == bothOrders:
		day, month := j.first(cell.DayFirstProven), j.first(cell.MonthFirstProven)
		j.stayText(optionDateOrder, month, "%q has the month first and %q (line %d) the day: set the date order and the column's type", month.text, day.text, day.line)
	case short.line > 0 && j.fixed == "":
		j.stayText(optionDateOrder, short, "%q has a year of two digits: set the date order to read it as a year from 1969 to 2068", short.text)
	default:
		return proven == cell.MonthFirstProven, true
	}
	return false, false
}

var namesADate = regexp.MustCompile(`(?i:(^|[^a-z])(date|datum|dato|fecha|day|dob|timestamp)([^a-z]|$)|[_ ](at|on)$)|[a-z]Date($|[^a-z])`)

// serialNote speaks of a column that is named as a date, and holds numbers like a spreadsheet's days.
func serialNote(name string, e *evidence) (note string, applies bool) {
	if e.traits&cell.Kinds != cell.Number || e.whole != len("45322") || !namesADate.MatchString(name) {
		return "", false
	}
	first := e.first(cell.Number)
	var value cell.Value
	if value.Parse([]byte(first.text)); !value.ApplyMark('.') && !value.ApplyMark(',') {
		return "", false
	}
	value.NumberToDate()
	micros, _ := value.Micros(false)
	day := time.UnixMicro(micros).UTC()
	return fmt.Sprintf("%s is read as numbers. If they are a spreadsheet's dates, as %s is %s, set its type to date.", name, first.text, day.Format(time.DateOnly)),
		value.Traits.Has(cell.Date)
}
