package textfile

import (
	"dqstudio/internal/warehouse/cell"
	"dqstudio/rules"
)

const (
	maxPrecision = 38
	// A double keeps any keptDigits digits, and prints as at most printedDigits.
	keptDigits, printedDigits = 15, 17
	// Long numbers with no more than exactScale digits after the mark are amounts, not printed doubles.
	exactScale = 6

	bothMarks    = cell.PointProven | cell.CommaProven
	marksInDoubt = cell.PointInDoubt | cell.CommaInDoubt
)

func (j *judge) numberPlan() plan {
	if j.traits.Has(cell.Code) {
		return textPlan
	}
	decorations := cell.Decorated
	if !j.traits.Has(cell.Fraction) {
		decorations |= cell.Spaced
	}
	if odd := j.first(decorations); odd.line > 0 {
		return j.stayText(optionTypes, odd, "%q is not a plain number: set the column's type to double to read it as one", odd.text)
	}
	mark, settled := j.decimalMark()
	if !settled {
		return textPlan
	}
	decimalInDoubt := cell.PointInDoubt
	if mark == ',' {
		decimalInDoubt = cell.CommaInDoubt
	}
	scale := 0
	if j.traits.Has(cell.Fraction | decimalInDoubt) {
		scale = j.scale
	}
	return j.sizedPlan(mark, scale)
}

// sizedPlan picks a type that loses no digit.
func (j *judge) sizedPlan(mark byte, scale int) plan {
	fitsDouble := j.digits <= keptDigits || scale > exactScale && j.whole <= keptDigits && j.digits <= printedDigits
	switch {
	case scale == 0 && !j.traits.Has(cell.Inexact|cell.Huge):
		return plan{kind: rules.TypeBigInt, mark: mark}
	case fitsDouble, j.traits.Has(cell.Inexact) && j.whole <= keptDigits:
		return plan{kind: rules.TypeDouble, mark: mark}
	case j.whole+scale <= maxPrecision && !j.traits.Has(cell.Inexact):
		return plan{kind: rules.TypeDecimal, mark: mark, scale: scale}
	}
	return j.stayText(optionTypes, j.longest, "no type of number holds every digit of %q: set the column's type to double to round it", j.longest.text)
}

// decimalMark goes by the option, then the column, then the file's other columns.
func (j *judge) decimalMark() (mark byte, settled bool) {
	own, isFixed := j.traits&bothMarks, j.fixed != ""
	if j.pointOnly && j.column.holds == anything {
		return '.', true
	}
	if j.options.DecimalMark != "" {
		mark = j.options.DecimalMark[0]
		if odd := j.first(bothMarks &^ cell.ProofOf(mark)); odd.line > 0 && !isFixed {
			j.stayText(optionDecimalMark, odd, "%q is not written with the decimal mark %q", odd.text, j.options.DecimalMark)
			return mark, false
		}
		return mark, true
	}
	// In a file where points are usual, 1,2 may be a list and 192.168.100.200 an address.
	commaIsOdd := j.usualMark == '.' && (j.proven.Has(cell.PointProven) || !j.traits.Has(cell.Fraction))
	switch {
	case own == bothMarks:
		point, comma := j.first(cell.PointProven), j.first(cell.CommaProven)
		j.stayText(optionDecimalMark, comma, "%q and %q (line %d) have different decimal marks: set the decimal mark and the column's type", comma.text, point.text, point.line)
		return 0, false
	case own == cell.PointProven:
		return '.', true
	case own == cell.CommaProven && (!commaIsOdd || isFixed):
		return ',', true
	case own == 0 && !j.traits.Has(marksInDoubt), own == 0 && j.proven&bothMarks == cell.PointProven:
		return '.', true
	case own == 0 && j.proven&bothMarks == cell.CommaProven && (j.usualMark == ',' || !j.traits.Has(cell.PointInDoubt)):
		return ',', true
	case own == 0 && !j.proven.Has(bothMarks) && j.usualMark == '.' && !j.traits.Has(cell.CommaInDoubt):
		return '.', true
	}
	doubt := j.first(marksInDoubt | cell.CommaProven)
	j.stayText(optionDecimalMark, doubt, "what %q means depends on whether the decimal mark is a point or a comma: set the decimal mark", doubt.text)
	return 0, false
}
