package parquet

import "encoding/binary"

// The types of Thrift's compact protocol, in which Parquet's metadata is written.
const (
	thriftTrue   = 1
	thriftFalse  = 2
	thriftI32    = 5
	thriftI64    = 6
	thriftBinary = 8
	thriftList   = 9
	thriftStruct = 12
)

// record encodes one Thrift struct. Fields are added in order of their ids, which are those of
// parquet.thrift.
type record struct {
	bytes  []byte
	lastID int
}

func (r record) field(id int, typ byte) record {
	return record{append(r.bytes, byte(id-r.lastID)<<4|typ), id}
}

func (r record) with(bytes []byte) record { return record{append(r.bytes, bytes...), r.lastID} }

func (r record) flag(id int, value bool) record {
	if value {
		return r.field(id, thriftTrue)
	}
	return r.field(id, thriftFalse)
}

func (r record) i32(id, value int) record { return r.field(id, thriftI32).with(integer(int64(value))) }

func (r record) i64(id int, value int64) record { return r.field(id, thriftI64).with(integer(value)) }

func (r record) binary(id int, value []byte) record {
	return r.field(id, thriftBinary).with(sized(value))
}

func (r record) nested(id int, value record) record {
	return r.field(id, thriftStruct).with(value.end())
}

// list adds items that are already encoded.
func (r record) list(id int, itemType byte, items ...[]byte) record {
	r = r.field(id, thriftList).with(binary.AppendUvarint([]byte{0xf0 | itemType}, uint64(len(items))))
	for _, item := range items {
		r = r.with(item)
	}
	return r
}

func (r record) end() []byte { return append(r.bytes, 0) }

func integer(value int64) []byte { return binary.AppendVarint(nil, value) }

func sized(value []byte) []byte {
	return append(binary.AppendUvarint(nil, uint64(len(value))), value...)
}
