package parquet

import (
	"bytes"
	"hash/maphash"
)

// A dictionary's codes are single bytes, which spares packing bits.
const (
	dictionarySize  = 256
	dictionarySlots = 4 * dictionarySize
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
	slot := maphash.Bytes(hashSeed, value) % dictionarySlots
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
