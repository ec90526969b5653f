package scalar

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// scientific respells DuckDB's text for a floating-point number as Java's, such as 1.5E-7.
func scientific(text string) string {
	f, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || math.IsNaN(f):
		return "NaN"
	case math.IsInf(f, 0):
		return strings.Replace(text, "inf", "Infinity", 1)
	}
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'e', -1, 64), "e")
	if !strings.Contains(digits, ".") {
		digits += ".0"
	}
	power, _ := strconv.Atoi(exponent)
	return digits + "E" + strconv.Itoa(power)
}

// exact reads a decimal number, unless its exponent is too vast to be worth writing out.
func exact(text string) (*big.Rat, bool) {
	const largestExponent = 1000
	if _, exponent, ok := strings.Cut(strings.ToLower(text), "e"); ok {
		if n, _ := strconv.Atoi(exponent); n > largestExponent {
			return nil, false
		} else if n < -largestExponent {
			return new(big.Rat), true
		}
	}
	return new(big.Rat).SetString(text)
}

// decimalArithmetic takes an operator, two numbers and the scale to round the result to, half up.
func decimalArithmetic(args []string) (any, error) {
	a, okA := exact(args[1])
	b, okB := exact(args[2])
	if !okA || !okB {
		return nil, nil
	}
	switch op := args[0]; {
	case op == "+":
		a.Add(a, b)
	case op == "-":
		a.Sub(a, b)
	case op == "*":
		a.Mul(a, b)
	case b.Sign() == 0:
		return nil, errors.New("division by zero")
	case op == "/":
		a.Quo(a, b)
	case op == "%":
		a.Sub(a, b.Mul(b, whole(new(big.Rat).Quo(a, b))))
	default:
		a = whole(a.Quo(a, b))
	}
	scale, err := strconv.Atoi(args[3])
	return a.FloatString(scale), err
}

// whole drops the fraction.
func whole(r *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Quo(r.Num(), r.Denom())) }

// round takes a number, the places and Spark's name for the way: round, bround, floor or ceil.
// NaN and infinity stay as they are.
func round(args []string) (any, error) {
	x, ok := exact(args[0])
	if !ok {
		return args[0], nil
	}
	unit, _ := exact("1e" + args[1])
	x.Mul(x, unit)
	kept := whole(x)
	rest := new(big.Rat).Sub(x, kept)
	sign := rest.Sign()
	half := rest.Abs(rest).Cmp(big.NewRat(1, 2))
	if way := args[2]; way == "round" && half >= 0 || way == "bround" && (half > 0 || half == 0 && kept.Num().Bit(0) == 1) ||
		way == "floor" && sign < 0 || way == "ceil" && sign > 0 {
		kept.Add(kept, big.NewRat(int64(sign), 1))
	}
	places, err := strconv.Atoi(args[1])
	return kept.Quo(kept, unit).FloatString(max(places, 0)), err
}

// formatNumber takes a number, the places, and whether it is a double. It rounds half to even, and
// puts commas between the thousands.
func formatNumber(args []string) (any, error) {
	digits, negative := strings.CutPrefix(args[0], "-")
	rounded, err := round([]string{digits, args[1], "bround"})
	text := strings.Replace(rounded.(string), "Infinity", "∞", 1)
	if f, _ := strconv.ParseFloat(digits, 64); args[2] == "true" && !math.IsInf(f, 0) {
		// What looks like a tie in a double's shortest digits is settled by its exact value.
		places, _ := strconv.Atoi(args[1])
		if _, fraction, _ := strings.Cut(strconv.FormatFloat(f, 'f', -1, 64), "."); len(fraction) > places {
			text = strconv.FormatFloat(f, 'f', places, 64)
		}
	}
	for at := strings.IndexByte(text+".", '.') - 3; at > 0; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	if negative {
		text = "-" + text
	}
	return text, err
}
