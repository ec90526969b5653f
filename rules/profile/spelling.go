package profile

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"dqstudio/rules"
)

const secondsPerDay = 86_400

// timeOf is the time that a number of a Spread stands for.
func timeOf(kind rules.TypeKind, number float64) time.Time {
	if kind == rules.TypeDate {
		number *= secondsPerDay
	}
	return time.Unix(int64(math.Floor(number)), 0).UTC()
}

// spelled writes a number of a Spread as a value of its column.
func spelled(kind rules.TypeKind, number float64) string {
	format, bits := byte('f'), 64
	switch kind {
	case rules.TypeDate:
		return timeOf(kind, number).Format(time.DateOnly)
	case rules.TypeTimestamp, rules.TypeTimestampNTZ:
		return timeOf(kind, number).Format(time.DateTime)
	case rules.TypeFloat:
		bits = 32
	}
	if size := math.Abs(number); size != 0 && (size < 1e-6 || size >= 1e21) {
		format = 'g'
	}
	return strconv.FormatFloat(number, format, -1, bits)
}

// rounded is spelled for a number that was worked out, and so has more digits than mean anything.
func rounded(kind rules.TypeKind, number float64) string {
	if math.Abs(number) >= 1e13 {
		return strconv.FormatFloat(number, 'g', 12, 64) // a sum of doubles has no more digits that are right
	} else if math.Abs(number) >= 1e5 || (rules.Type{Kind: kind}).Family() == rules.FamilyTime {
		return spelled(kind, math.Round(number))
	}
	return spelled(rules.TypeDouble, significant(number, 6))
}

func significant(number float64, digits int) float64 {
	short, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'e', digits-1, 64), 64)
	return short
}

// Mean writes a column's mean for reading, or "" if it has none.
func Mean(c rules.ColumnProfile) string {
	if c.Spread == nil || c.Spread.Mean == nil {
		return ""
	}
	return rounded(c.Kind, *c.Spread.Mean)
}

// Deviation writes the standard deviation of a column of numbers for reading, or "".
func Deviation(c rules.ColumnProfile) string {
	if c.Spread == nil || c.Spread.Deviation == nil || c.Family() != rules.FamilyNumber {
		return ""
	}
	return rounded(c.Kind, *c.Spread.Deviation)
}

func share(part, whole int64) float64 { return float64(part) / float64(max(whole, 1)) }

func percent(fraction float64) string { return fmt.Sprintf("%v%%", significant(100*fraction, 3)) }

func counted(n int64) string { return humanize.Comma(n) }
