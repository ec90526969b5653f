package cell

import (
	"bytes"
	"math"
	"math/big"
	"strconv"
)

// Below these, a number and a power of ten are exact as doubles, so their quotient is right.
const (
	exactDigits = 1 << 53
	exactPower  = 22
)

// ApplyMark reads a number as written with the given decimal mark, '.' or ','. It reports false if
// the number is written with the other.
func (v *Value) ApplyMark(mark byte) bool {
	against, groups := CommaProven, CommaInDoubt
	if mark == ',' {
		against, groups = PointProven, PointInDoubt
	}
	if v.Traits.Has(groups) {
		v.Whole, v.Scale = v.Whole+v.Scale, 0
	}
	return !v.Traits.Has(against)
}

// Digits counts a number's digits, from the first that is not 0.
func (v *Value) Digits() int {
	if v.Whole > 0 || v.Traits.Has(NotFinite) {
		return v.Whole + v.Scale
	}
	if len(v.long) > 0 {
		return len(bytes.TrimLeft(v.long, "0"))
	}
	digits := 0
	for rest := v.small; rest > 0; rest /= 10 {
		digits++
	}
	return digits
}

// Int64 returns a number that is whole and fits.
func (v *Value) Int64() (int64, bool) {
	if v.Scale == 0 && len(v.long) == 0 && !v.Traits.Has(Inexact) {
		if v.negative {
			return -int64(v.small), true
		}
		return int64(v.small), true
	}
	whole, ok := v.Unscaled(0)
	if !ok || !whole.IsInt64() {
		return 0, false
	}
	return whole.Int64(), true
}

// Double returns the double that is nearest to a number.
func (v *Value) Double() float64 {
	if v.Traits.Has(NotFinite) {
		return v.special
	}
	var value float64
	if len(v.long) == 0 && v.small <= exactDigits && v.exponent == 0 && v.Scale <= exactPower {
		value = float64(v.small) / math.Pow10(v.Scale)
	} else {
		text := strconv.AppendInt(append(v.appendDigits(make([]byte, 0, 32)), 'e'), int64(v.exponent-v.Scale), 10)
		value, _ = strconv.ParseFloat(string(text), 64) // Out of range is infinity.
	}
	if v.negative {
		return -value
	}
	return value
}

// Unscaled returns a number times 10^scale, if that is whole.
func (v *Value) Unscaled(scale int) (*big.Int, bool) {
	shift := v.exponent - v.Scale + scale
	if v.Traits.Has(NotFinite) || max(shift, -shift) > longestValue {
		return nil, false
	}
	digits, _ := new(big.Int).SetString(string(v.appendDigits(nil)), 10)
	if v.negative {
		digits.Neg(digits)
	}
	power := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(shift, -shift))), nil)
	if shift >= 0 {
		return digits.Mul(digits, power), true
	}
	_, rest := digits.QuoRem(digits, power, new(big.Int))
	return digits, rest.Sign() == 0
}

func (v *Value) appendDigits(text []byte) []byte {
	if len(v.long) > 0 {
		return append(text, v.long...)
	}
	return strconv.AppendUint(text, v.small, 10)
}
