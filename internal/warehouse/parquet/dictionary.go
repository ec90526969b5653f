package parquet

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
)

// A dictionary's codes are single bytes, which spares packing bits.
const (
	dictionarySize  = 256
	slotBits        = 10
	dictionarySlots = 1 << slotBits
	wordBytes       = 8
)

var hashSeed = maphash.MakeSeed()

// dictionary gives codes to the values of a text column, for as long as it has few.
type dictionary struct {
	active  bool
	entries [][]byte
	// slots is an open hash table of indexes into entries, counted from 1.
	slots [dictionarySlots]uint16
	spare []byte
}

func (d *dictionary) reset(active bool) {
	*d = dictionary{active: active, entries: d.entries[:0], spare: d.spare}
}

// code reports false once the dictionary is full.
func (d *dictionary) code(value []byte) (byte, bool) {
	var slot uint64
	if len(value) == 1 { // Flags are common, and need no hash.
		slot = uint64(value[0])
	} else {
		slot = maphash.Bytes(hashSeed, value) % dictionarySlots
	}
	for ; d.slots[slot] != 0; slot = (slot + 1) % dictionarySlots {
		if code := d.slots[slot] - 1; bytes.Equal(d.entries[code], value) {
			return byte(code), true
		}
	}
	if len(d.entries) == dictionarySize {
		return 0, false
	}
	d.entries = append(d.entries, bytes.Clone(value))
	d.slots[slot] = uint16(len(d.entries))
	return byte(len(d.entries) - 1), true
}

// abandon replaces codes with the plain values that they stand for.
func (d *dictionary) abandon(codes []byte) []byte {
	d.active, d.spare = false, append(d.spare[:0], codes...)
	values := codes[:0]
	for _, code := range d.spare {
		values = appendPlainText(values, d.entries[code])
	}
	return values
}

func (d *dictionary) plain() []byte {
	var values []byte
	for _, entry := range d.entries {
		values = appendPlainText(values, entry)
	}
	return values
}

// encodeWords appends to codes one for each eight-byte value, and returns the dictionary, or nil if
// the values are too many for one.
func encodeWords(codes, values []byte) (_, entries []byte) {
	const fibonacci = 0x9e3779b97f4a7c15
	var slots [dictionarySlots]uint16
	var words [dictionarySlots]uint64
	for ; len(values) >= wordBytes; values = values[wordBytes:] {
		word := binary.LittleEndian.Uint64(values)
		slot := word * fibonacci >> (64 - slotBits)
		for slots[slot] != 0 && words[slot] != word {
			slot = (slot + 1) % dictionarySlots
		}
		if slots[slot] == 0 {
			if len(entries) == dictionarySize*wordBytes {
				return codes, nil
			}
			entries = append(entries, values[:wordBytes]...)
			slots[slot], words[slot] = uint16(len(entries)/wordBytes), word
		}
		codes = append(codes, byte(slots[slot]-1))
	}
	return codes, entries
}
