package textfile

import (
	"math"
	"math/big"

	"dqstudio/internal/warehouse/cell"
	"dqstudio/internal/warehouse/parquet"
	"dqstudio/rules"
)

// sinkColumn is one column of the block that is being read.
type sinkColumn struct {
	plan
	name     string
	storage  storage
	evidence *evidence
	sum      *float64
	output   parquet.Column
	// parsed is false once the cells can only be text.
	parsed, everParsed bool
	// dropsMissing makes the missing words NULL in text too, as it does for words that the user gave.
	dropsMissing bool
}

// storage is a plan's kind in a form that is quick to switch on.
type storage uint8

const (
	asText storage = iota
	asInt32
	asInt64
	asDouble
	asDecimal
	asBoolean
	asDate
	asTimestamp
)

var storages = map[rules.TypeKind]storage{
	rules.TypeInt: asInt32, rules.TypeBigInt: asInt64, rules.TypeDouble: asDouble, rules.TypeDecimal: asDecimal,
	rules.TypeBoolean: asBoolean, rules.TypeDate: asDate, rules.TypeTimestamp: asTimestamp, rules.TypeTimestampNTZ: asTimestamp,
}

var decimalLimit = new(big.Int).Exp(big.NewInt(10), big.NewInt(maxPrecision), nil)

// writeRoutine is the quick way for a plain number or date that shows nothing new about its column,
// as nearly all do. It reports false for any other cell.
func (c *sinkColumn) writeRoutine(text []byte) bool {
	e := c.evidence
	switch c.storage {
	case asDate:
		days, ok := cell.PlainDate(text)
		if !ok || !e.traits.Has(cell.ISO) {
			return false
		}
		e.counts[bitOf(cell.Date)]++
		c.output.Int32(days)
		return true
	case asInt64, asDouble:
		digits, whole, scale, negative, ok := cell.PlainNumber(text, c.mark)
		if !ok || whole > e.whole || scale > e.scale || !e.traits.Has(cell.Number) {
			return false
		}
		if scale > 0 && (c.storage == asInt64 || !e.traits.Has(cell.Fraction) || !e.traits.Has(cell.ProofOf(c.mark))) {
			return false
		}
		e.counts[bitOf(cell.Number)]++
		value := float64(digits) / powersOfTen[scale]
		if negative {
			digits, value = -digits, -value
		}
		if *c.sum += value; c.storage == asInt64 {
			c.output.Int64(digits)
		} else {
			c.output.Double(value)
		}
		return true
	}
	return false
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14}

// write adds a value to output if it fits the column's plan.
func (c *sinkColumn) write(value *cell.Value, output *parquet.Column) bool {
	switch c.storage {
	case asBoolean:
		if value.Traits.Has(cell.Boolean) {
			output.Boolean(value.True)
			return true
		}
		return false
	case asDate, asTimestamp:
		if c.fromNumbers {
			value.NumberToDate()
		}
		return value.Traits.Has(cell.Date) && c.writeDate(value, output)
	default:
		return value.Traits.Has(cell.Number) && value.ApplyMark(c.mark) && c.writeNumber(value, output)
	}
}

func (c *sinkColumn) writeDate(value *cell.Value, output *parquet.Column) bool {
	micros, ok := value.Micros(c.monthFirst)
	days, _ := value.Days(c.monthFirst)
	switch {
	case ok && c.storage == asTimestamp:
		output.Int64(micros)
	case ok && value.IsMidnight():
		output.Int32(days)
	default:
		return false
	}
	return true
}

func (c *sinkColumn) writeNumber(value *cell.Value, output *parquet.Column) bool {
	switch c.storage {
	case asDouble:
		output.Double(value.Double())
	case asDecimal:
		unscaled, ok := value.Unscaled(c.scale)
		if !ok || unscaled.CmpAbs(decimalLimit) >= 0 {
			return false
		}
		output.Decimal(unscaled)
	default:
		whole, ok := value.Int64()
		switch {
		case ok && c.storage == asInt64:
			output.Int64(whole)
		case ok && math.MinInt32 <= whole && whole <= math.MaxInt32:
			output.Int32(int32(whole))
		default:
			return false
		}
	}
	return true
}
