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
	output   parquet.Column
	// parsed is false once the cells can only be text.
	parsed, everParsed bool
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
