package textfile

import (
	"dqstudio/internal/warehouse/cell"
	"dqstudio/rules"
)

// plan is how a column's cells are read.
type plan struct {
	kind rules.TypeKind
	// scale belongs to a decimal, mark to any number, and monthFirst to dates.
	scale      int
	mark       byte
	monthFirst bool
	// fromNumbers marks dates that are all written as numbers.
	fromNumbers bool
}

var textPlan = plan{kind: rules.TypeString}

func (p plan) typ() rules.Type {
	if p.kind == rules.TypeDecimal {
		return rules.Type{Kind: p.kind, Precision: maxPrecision, Scale: p.scale}
	}
	return rules.Type{Kind: p.kind}
}

func (p plan) dateOrder() rules.DateOrder {
	if p.monthFirst {
		return rules.MonthFirst
	}
	return rules.DayFirst
}

// verdict is a plan for each column, and the questions that keep some as text.
type verdict struct {
	plans     []plan
	questions []rules.Question
}

// judge decides one column.
type judge struct {
	*conversion
	*evidence
	column sourceColumn
	fixed  rules.TypeKind
	// proven holds the decimal marks and date orders that any column of the file proves.
	proven   cell.Traits
	question *rules.Question
}

func (c *conversion) decide(found *findings) verdict {
	var proven cell.Traits
	for i := range found.columns {
		traits := found.columns[i].traits
		if kind := traits & cell.Kinds; kind == cell.Date || kind == cell.Number && traits.Has(cell.Fraction) && !traits.Has(cell.Code) {
			proven |= traits & (bothMarks | bothOrders)
		}
	}
	var v verdict
	for i, column := range c.columns {
		j := judge{conversion: c, evidence: &found.columns[i], column: column, fixed: c.fixed[i], proven: proven}
		chosen := j.plan()
		if j.question != nil {
			v.questions = append(v.questions, *j.question)
		}
		v.plans = append(v.plans, chosen)
	}
	return v
}

func (j *judge) plan() plan {
	if j.fixed != "" {
		return j.fixedPlan()
	}
	kinds := j.traits & cell.Kinds
	switch {
	case j.column.holds == textOrDates && kinds == cell.Number && j.traits.Has(cell.Fraction) && !j.traits.Has(cell.Code):
		quoted := j.first(cell.Fraction)
		return j.stayText(optionTypes, quoted, "its numbers are in quotes, as %q is: set the column's type to double to read them as numbers", quoted.text)
	case j.column.holds == onlyText, j.column.holds == textOrDates && !kinds.Has(cell.Date):
		return textPlan
	case kinds == cell.Boolean:
		return plan{kind: rules.TypeBoolean}
	case kinds == cell.Number:
		return j.numberPlan()
	case kinds == cell.Date:
		return j.datePlan()
	}
	return j.mixedPlan()
}

// fixedPlan still has to know what 1,234 or 01/02/2024 means.
func (j *judge) fixedPlan() plan {
	chosen, settled := plan{kind: j.fixed}, true
	switch chosen.typ().Family() {
	case rules.FamilyNumber:
		chosen.mark, settled = j.decimalMark()
		if j.fixed == rules.TypeDecimal {
			chosen.scale = min(j.scale, maxPrecision-min(j.whole, maxPrecision))
			if j.traits.Has(cell.Inexact) {
				chosen.scale = max(chosen.scale, maxPrecision/2)
			}
		}
	case rules.FamilyTime:
		chosen.monthFirst, settled = j.dateOrder()
		chosen.fromNumbers = j.traits.Has(cell.Number) && !j.traits.Has(cell.Date)
	}
	if !settled {
		return textPlan
	}
	return chosen
}

// mixedPlan says why a column that is mostly of one type is text.
func (j *judge) mixedPlan() plan {
	total := j.typedCount() + j.count(cell.Text)
	for kind, noun := range map[cell.Traits]string{cell.Number: "a number", cell.Date: "a date", cell.Boolean: "true or false"} {
		odd := j.first(cell.Kinds &^ kind)
		if 2*j.count(kind) > total && (kind != cell.Number || !j.traits.Has(cell.Code)) {
			return j.stayText(optionTypes, odd, "%q is not %s, unlike most of its values: if that stands for no value, set it as a missing word, or else set the column's type", odd.text, noun)
		}
	}
	return textPlan
}

// stayText leaves the column as text, and asks about a value.
func (j *judge) stayText(option string, about example, format string, args ...any) plan {
	question := ask(option, j.column.name, about.line, "%s is read as text, since "+format, append([]any{j.column.name}, args...)...)
	j.question = &question
	return textPlan
}
