package parquet

import (
	"encoding/binary"
	"slices"
)

// From parquet.thrift.
const (
	encodingPlain      = 0
	encodingRLE        = 3
	encodingDictionary = 8
	dataPage           = 0
	dictionaryPage     = 2
	uncompressed       = 0
)

// chunk is a column of a row group, ready to be written: its dictionary page if it has one, and one
// data page, whose values are not copied.
type chunk struct {
	column           *Column
	dictionary, head []byte
	encoding         int
}

func (c *Column) chunk() chunk {
	k := chunk{column: c, encoding: encodingPlain}
	prefix := c.presence()
	if entries, count := c.encodeDictionary(); count > 0 {
		header := pageHeader(dictionaryPage, len(entries)).nested(7, record{}.i32(1, count).i32(2, encodingPlain))
		k.dictionary, k.encoding = append(header.end(), entries...), encodingDictionary
		const bitsPerCode = 8
		prefix = slices.Concat(prefix, []byte{bitsPerCode}, packedRunHeader(len(c.values)))
		c.values = append(c.values, make([]byte, -len(c.values)&7)...)
	}
	header := pageHeader(dataPage, len(prefix)+len(c.values)).
		nested(5, record{}.i32(1, c.rows).i32(2, k.encoding).i32(3, encodingRLE).i32(4, encodingRLE))
	k.head = append(header.end(), prefix...)
	return k
}

// encodeDictionary leaves codes in values if the column has few distinct ones, and returns those.
func (c *Column) encodeDictionary() (entries []byte, count int) {
	switch physical := physicalTypes[c.kind]; {
	case c.dictionary.active:
		return c.dictionary.plain(), len(c.dictionary.entries)
	case physical == physicalInt64 || physical == physicalDouble:
		if c.dictionary.spare, entries = encodeWords(c.dictionary.spare[:0], c.values); entries != nil {
			c.values = append(c.values[:0], c.dictionary.spare...)
		}
	}
	return entries, len(entries) / wordBytes
}

func pageHeader(kind, size int) record { return record{}.i32(1, kind).i32(2, size).i32(3, size) }

func (k chunk) size() int64 { return int64(len(k.dictionary) + len(k.head) + len(k.column.values)) }

// metadata describes the chunk once it lies at offset. Readers match chunks to columns by position,
// so the path is left empty.
func (k chunk) metadata(offset int64) []byte {
	described := record{}.
		i32(1, physicalTypes[k.column.kind]).
		list(2, thriftI32, integer(encodingRLE), integer(int64(k.encoding))).
		list(3, thriftBinary, sized(nil)).
		i32(4, uncompressed).
		i64(5, int64(k.column.rows)).
		i64(6, k.size()).
		i64(7, k.size()).
		i64(9, offset+int64(len(k.dictionary)))
	if k.dictionary != nil {
		described = described.i64(11, offset)
	}
	return record{}.i64(2, offset).nested(3, described.nested(12, k.column.statistics())).end()
}

func (c *Column) statistics() record {
	statistics := record{}.i64(3, int64(len(c.nulls)))
	if c.low > c.high {
		return statistics
	}
	width := wordBytes
	if physicalTypes[c.kind] == physicalInt32 {
		width = 4
	}
	plain := func(value int64) []byte { return binary.LittleEndian.AppendUint64(nil, uint64(value))[:width] }
	return statistics.binary(5, plain(c.high)).binary(6, plain(c.low)).flag(7, true).flag(8, true)
}
