package cell

import (
	"fmt"
	"math"
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func parsed(text string) *Value {
	var value Value
	value.Parse([]byte("-98765432109876543210.5e3")) // What a cell leaves behind must not reach the next.
	value.Parse([]byte(text))
	return &value
}

func TestNumbers(t *testing.T) {
	const point, comma = Fraction | PointProven, Fraction | CommaProven
	for text, want := range map[string]struct {
		traits Traits
		mark   byte
		value  float64
	}{
		" 12 ":                {0, '.', 12},
		"+12":                 {0, '.', 12},
		"−3.75":               {point, '.', -3.75},
		".5":                  {point, '.', 0.5},
		"0.125":               {point, '.', 0.125},
		"12,5":                {comma, ',', 12.5},
		"1234,567":            {comma, ',', 1234.567},
		"1,234":               {CommaInDoubt, '.', 1234},
		"1.234":               {PointInDoubt, ',', 1234},
		"1,234.5":             {point, '.', 1234.5},
		"1.234,5":             {comma, ',', 1234.5},
		"1,234,567":           {PointProven, '.', 1234567},
		"12,34,567":           {PointProven, '.', 1234567},
		"1.234.567":           {CommaProven, ',', 1234567},
		"1\u00a0234,567":      {comma, ',', 1234.567},
		"1'234.50":            {point, '.', 1234.5},
		"1 234":               {Spaced, '.', 1234},
		"1.234E+03":           {point | Inexact, '.', 1234},
		"($1,200.50)":         {point | Decorated, '.', -1200.5},
		"3,5 €":               {comma | Decorated, ',', 3.5},
		"7-":                  {Decorated, '.', -7},
		"00501":               {Code, '.', 501},
		"+4915123456":         {Code, '.', 4915123456},
		"9223372036854775807": {0, '.', math.MaxInt64},
		"9223372036854775808": {Huge, '.', 1 << 63},
		"-Infinity":           {Inexact | NotFinite, '.', math.Inf(-1)},
	} {
		value := parsed(text)
		if fits := value.ApplyMark(want.mark); value.Traits != Number|want.traits || !fits || value.Double() != want.value {
			t.Errorf("%q has traits %b and the value %v, want %b and %v", text, value.Traits, value.Double(), Number|want.traits, want.value)
		}
	}
}

func TestDates(t *testing.T) {
	for text, want := range map[string]struct {
		traits     Traits
		monthFirst bool
		moment     string
	}{
		"2024-02-29":                       {ISO, false, "2024-02-29 00:00:00"},
		"2024-01-31T23:30:00.1234567+0130": {ISO | Clock, false, "2024-01-31 22:00:00.123456"},
		"2024-01-31 23:30:00-02":           {ISO | Clock, false, "2024-02-01 01:30:00"},
		"2024-01-31 23:30:00 UTC":          {ISO | Clock, false, "2024-01-31 23:30:00"},
		"2024/1/31":                        {YearFirst, true, "2024-01-31 00:00:00"},
		"31.1.2024":                        {YearLast | DayFirstProven, false, "2024-01-31 00:00:00"},
		"1/31/2024 12:05 AM":               {YearLast | MonthFirstProven | Clock, true, "2024-01-31 00:05:00"},
		"1/31/2024, 2:05:09 pm":            {YearLast | MonthFirstProven | Clock, true, "2024-01-31 14:05:09"},
		"01/02/2024":                       {YearLast | OrderInDoubt, false, "2024-02-01 00:00:00"},
		"01-02-2024":                       {YearLast | OrderInDoubt, true, "2024-01-02 00:00:00"},
		"02/02/69":                         {YearLast | ShortYear, true, "1969-02-02 00:00:00"},
		"31-JAN-68":                        {MonthNamed | ShortYear, false, "2068-01-31 00:00:00"},
		"3 Sept 2024":                      {MonthNamed, true, "2024-09-03 00:00:00"},
		"March 5, 2024":                    {MonthNamed, false, "2024-03-05 00:00:00"},
	} {
		value := parsed(text)
		micros, ok := value.Micros(want.monthFirst)
		if got := time.UnixMicro(micros).UTC().Format("2006-01-02 15:04:05.999999"); value.Traits != Date|want.traits || !ok || got != want.moment {
			t.Errorf("%q has traits %b and is %s, want %b and %s", text, value.Traits, got, Date|want.traits, want.moment)
		}
	}
}

func TestNearMissesAreText(t *testing.T) {
	for _, text := range []string{
		"-", "+", ".", "$", "()", "1.", "1e", "1e999", "--1", "-+1", "0x10", "1_000", "12%", "1,23,4", "1,2,3", "1.2.3", "1.2.24", "1,234,5", "1.234.5,6", "1 23", "１２", "Nan",
		"2023-02-29", "1900-02-29", "2024-13-01", "0000-01-01", "2024-01-31x", "2024-01-31 24:00", "2024-01-31 10:00+5", "2024-01-31 13:00 PM",
		"13/13/2024", "1/2/202", "1/2-2024", "2024.1.5", "/1/2024", "Mayor 5, 2024", "10:30", "yes", "t",
	} {
		if traits := parsed(text).Traits; traits != Text {
			t.Errorf("%q has traits %b, want text", text, traits)
		}
	}
}

func TestPrintedValuesComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole := rapid.Int64().Draw(t, "whole")
		if got, ok := parsed(fmt.Sprint(whole)).Int64(); !ok || got != whole {
			t.Errorf("%d came back as %d", whole, got)
		}
		double := rapid.Float64Range(-1e30, 1e30).Draw(t, "double")
		text := strconv.FormatFloat(double, rapid.SampledFrom([]byte("feg")).Draw(t, "format"), rapid.IntRange(0, 22).Draw(t, "digits"), 64)
		if want, _ := strconv.ParseFloat(text, 64); parsed(text).Double() != want {
			t.Errorf("%s came back as %v", text, parsed(text).Double())
		}
	})
}

func TestEveryDayOfFourCenturies(t *testing.T) {
	for day := time.Date(1799, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() < 2201; day = day.AddDate(0, 0, 1) {
		if got, ok := PlainDate([]byte(day.Format(time.DateOnly))); !ok || int64(got) != day.Unix()/86400 {
			t.Fatalf("%s is day %d", day, got)
		}
	}
}

func TestAnyTextIsOfOneKind(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, text := range rapid.SliceOfN(rapid.StringMatching(`([0-9]{1,4}|[-+.,/:eT ()$']|Jan|PM){0,9}`), 50, 50).Draw(t, "texts") {
			if kind := parsed(text).Traits & (Kinds | Blank); kind == 0 || kind&(kind-1) != 0 {
				t.Errorf("%q is of kinds %b", text, kind)
			}
		}
	})
}
