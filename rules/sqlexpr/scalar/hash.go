package scalar

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// chainedHash hashes a list of values, each with the hash so far as its seed.
func chainedHash(hash func(data []byte, seed int64) int64) func([]string) (any, error) {
	return func(args []string) (any, error) {
		sum := int64(42)
		for value := range strings.FieldsSeq(args[0]) {
			data, err := heldBytes(value[0], value[1:])
			if err != nil {
				return nil, errNotHashable
			}
			sum = hash(data, sum)
		}
		return strconv.FormatInt(sum, 10), nil
	}
}

var errNotHashable = errors.New("a value cannot be hashed")

// heldBytes is how Spark holds an int, a long, a float, a double, or bytes given in hexadecimal.
func heldBytes(kind byte, text string) ([]byte, error) {
	switch kind {
	case 'i', 'l':
		n, err := strconv.ParseInt(text, 10, 64)
		if kind == 'i' {
			return binary.LittleEndian.AppendUint32(nil, uint32(n)), err
		}
		return binary.LittleEndian.AppendUint64(nil, uint64(n)), err
	case 'f', 'd':
		f, err := strconv.ParseFloat(text, 64)
		if f == 0 {
			f = 0 // Not -0.
		} else if math.IsNaN(f) {
			const javaNaN = 0x7ff8 << 48
			f = math.Float64frombits(javaNaN)
		}
		if kind == 'f' {
			return binary.LittleEndian.AppendUint32(nil, math.Float32bits(float32(f))), err
		}
		return binary.LittleEndian.AppendUint64(nil, math.Float64bits(f)), err
	}
	return hex.DecodeString(text)
}

// murmur3 is Spark's, which unlike the usual one mixes each of the last bytes in as a whole block.
func murmur3(data []byte, seed int64) int64 {
	h, rest := uint32(seed), data
	mix := func(block uint32) {
		h = bits.RotateLeft32(h^bits.RotateLeft32(block*0xcc9e2d51, 15)*0x1b873593, 13)*5 + 0xe6546b64
	}
	for ; len(rest) >= 4; rest = rest[4:] {
		mix(binary.LittleEndian.Uint32(rest))
	}
	for _, b := range rest {
		mix(uint32(int8(b)))
	}
	h ^= uint32(len(data))
	h = (h ^ h>>16) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return int64(int32(h ^ h>>16))
}

func xxHash64(data []byte, seed int64) int64 {
	digest := xxhash.NewWithSeed(uint64(seed))
	_, _ = digest.Write(data)
	return int64(digest.Sum64())
}
