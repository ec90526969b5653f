package parquet

import (
	"encoding/binary"
	"math"
	"math/big"

	"dqstudio/rules"
)

// Column collects one column of a row group. Only the methods for its kind may be called.
type Column struct {
	kind  rules.TypeKind
	rows  int
	nulls []int
	// values holds the values that are not NULL: plain, or while the dictionary lasts, its codes.
	values     []byte
	dictionary dictionary
	low, high  int64
}

// Reset empties the column, and keeps its memory.
func (c *Column) Reset(kind rules.TypeKind) {
	*c = Column{kind: kind, nulls: c.nulls[:0], values: c.values[:0], dictionary: c.dictionary, low: math.MaxInt64, high: math.MinInt64}
	c.dictionary.reset(kind == rules.TypeString)
}

// Null adds a NULL.
func (c *Column) Null() {
	c.nulls = append(c.nulls, c.rows)
	c.rows++
}

// EndsInNull reports whether the last value added was a NULL.
func (c *Column) EndsInNull() bool { return len(c.nulls) > 0 && c.nulls[len(c.nulls)-1] == c.rows-1 }

// Int64 adds a bigint, or a timestamp in microseconds since 1970.
func (c *Column) Int64(value int64) {
	c.values = binary.LittleEndian.AppendUint64(c.values, uint64(value))
	c.low, c.high = min(c.low, value), max(c.high, value)
	c.rows++
}

// Int32 adds an int, or a date in days since 1970.
func (c *Column) Int32(value int32) {
	c.values = binary.LittleEndian.AppendUint32(c.values, uint32(value))
	c.low, c.high = min(c.low, int64(value)), max(c.high, int64(value))
	c.rows++
}

// Double adds a double.
func (c *Column) Double(value float64) {
	c.values = binary.LittleEndian.AppendUint64(c.values, math.Float64bits(value))
	c.rows++
}

// Boolean adds a boolean.
func (c *Column) Boolean(value bool) {
	position := (c.rows - len(c.nulls)) % 8
	if position == 0 {
		c.values = append(c.values, 0)
	}
	if value {
		c.values[len(c.values)-1] |= 1 << position
	}
	c.rows++
}

var twosComplement = new(big.Int).Lsh(big.NewInt(1), 8*decimalBytes)

// Decimal adds a decimal of at most 38 digits, without its point.
func (c *Column) Decimal(unscaled *big.Int) {
	var bytes [decimalBytes]byte
	c.values = append(c.values, new(big.Int).Mod(unscaled, twosComplement).FillBytes(bytes[:])...)
	c.rows++
}

// Text adds a string, which must be UTF-8.
func (c *Column) Text(value []byte) {
	c.rows++
	if c.dictionary.active {
		if code, ok := c.dictionary.code(value); ok {
			c.values = append(c.values, code)
			return
		}
		c.values = c.dictionary.abandon(c.values)
	}
	c.values = appendPlainText(c.values, value)
}

func appendPlainText(values, text []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(values, uint32(len(text))), text...)
}

// presence encodes which rows are not NULL: Parquet's definition levels.
func (c *Column) presence() []byte {
	levels := append(binary.AppendUvarint(nil, uint64(c.rows)<<1), 1) // One run of ones.
	if len(c.nulls) > 0 {
		levels = packedRunHeader(c.rows)
		start := len(levels)
		for range (c.rows + 7) / 8 {
			levels = append(levels, 0xff)
		}
		for _, row := range c.nulls {
			levels[start+row/8] &^= 1 << (row % 8)
		}
	}
	return append(binary.LittleEndian.AppendUint32(nil, uint32(len(levels))), levels...)
}

// packedRunHeader starts a run of bit-packed values, which come in groups of eight.
func packedRunHeader(count int) []byte {
	return binary.AppendUvarint(nil, uint64((count+7)/8)<<1|1)
}
