package sparktest

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"
)

// The driver's Thrift types are internal to it, so messages are edited here as bytes, field by field.

// Thrift's types.
const (
	typeStop   = 0
	typeBool   = 2
	typeByte   = 3
	typeDouble = 4
	typeI16    = 6
	typeI32    = 8
	typeI64    = 10
	typeString = 11
	typeStruct = 12
	typeMap    = 13
	typeList   = 15
)

// field is a value in the binary protocol.
type field struct {
	kind byte
	data []byte
}

// record is a struct, by field id.
type record map[int]field

// message is a call or its reply. Its one argument, or its result, is body.
type message struct {
	method string
	header []byte
	bodyID int
	body   record
}

func parseMessage(data []byte) message {
	end := 8 + int(binary.BigEndian.Uint32(data[4:]))
	m := message{method: string(data[8:end]), header: data[:end+4]}
	for id, body := range (field{typeStruct, data[end+4:]}).record() {
		m.bodyID, m.body = id, body.record()
	}
	return m
}

func (m message) bytes() []byte {
	return slices.Concat(m.header, record{m.bodyID: m.body.field()}.field().data)
}

func newCall(method string, request record) message {
	return message{method, slices.Concat([]byte{0x80, 1, 0, 1}, text(method).data, make([]byte, 4)), 1, request}
}

func (m message) reply(result record) message {
	return message{m.method, slices.Concat([]byte{0x80, 1, 0, 2}, m.header[4:]), 0, result}
}

func text(s string) field { return field{typeString, append(number(len(s)).data, s...)} }
func number(n int) field  { return field{typeI32, binary.BigEndian.AppendUint32(nil, uint32(n))} }

func (f field) number() int { return int(binary.BigEndian.Uint32(f.data)) }

func (f field) text() string {
	if f.kind != typeString {
		return ""
	}
	return string(f.data[4:])
}

func (f field) record() record {
	fields := record{}
	for data := f.data; len(data) > 0 && data[0] != typeStop; {
		end := 3 + size(data[0], data[3:])
		fields[int(binary.BigEndian.Uint16(data[1:]))], data = field{data[0], data[3:end]}, data[end:]
	}
	return fields
}

func (f field) items() (items []field) {
	for data := f.data[min(len(f.data), 5):]; len(data) > 0; {
		end := size(f.data[0], data)
		items, data = append(items, field{f.data[0], data[:end]}), data[end:]
	}
	return items
}

func (r record) field() field {
	var data bytes.Buffer
	for _, id := range slices.Sorted(maps.Keys(r)) {
		data.Write([]byte{r[id].kind, byte(id >> 8), byte(id)})
		data.Write(r[id].data)
	}
	return field{typeStruct, append(data.Bytes(), typeStop)}
}

var fixedSizes = map[byte]int{typeBool: 1, typeByte: 1, typeDouble: 8, typeI16: 2, typeI32: 4, typeI64: 8}

// size is the length of the value that data starts with.
func size(kind byte, data []byte) (end int) {
	switch kind {
	case typeString:
		return 4 + int(binary.BigEndian.Uint32(data))
	case typeStruct:
		for data[end] != typeStop {
			end += 3 + size(data[end], data[end+3:])
		}
		return end + 1
	case typeMap:
		return sizeOfItems(data, 2)
	case typeList:
		return sizeOfItems(data, 1)
	}
	return fixedSizes[kind]
}

// sizeOfItems measures a collection that starts with some types and a count.
func sizeOfItems(data []byte, types int) int {
	end := types + 4
	for range binary.BigEndian.Uint32(data[types:]) {
		for _, kind := range data[:types] {
			end += size(kind, data[end:])
		}
	}
	return end
}
