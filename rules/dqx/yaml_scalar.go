package dqx

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"dqstudio/rules"
)

var tags = map[rules.ValueKind]string{
	rules.NullValue: "!!null", rules.BoolValue: "!!bool", rules.IntValue: "!!int",
	rules.FloatValue: "!!float", rules.TextValue: "!!str", rules.TimeValue: "!!timestamp",
}

// The plain scalars that YAML 1.1 does not read as text.
var (
	yamlInt    = regexp.MustCompile(`^[-+]?(0b[01_]+|0x[0-9a-fA-F_]+|0[0-7_]*|[1-9][0-9_]*)$`)
	yamlOctal  = regexp.MustCompile(`^[-+]?0+[1-7][0-7]+$`)
	yamlFloat  = regexp.MustCompile(`^([-+]?[0-9][0-9_]*\.[0-9_]*|\.[0-9][0-9_]*)([eE][-+][0-9]+)?$`)
	yamlBase60 = regexp.MustCompile(`^[-+]?([1-9][0-9_]*(:[0-5]?[0-9])+|[0-9][0-9_]*(:[0-5]?[0-9])+\.[0-9_]*)$`)
	yamlDate   = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)
	yamlTime   = regexp.MustCompile(`^(\d{4}-\d\d?-\d\d?)(?:[Tt]|[ \t]+)(\d\d?:\d\d:\d\d)(\.\d*)?(?:[ \t]*(Z|[-+]\d\d?(?::\d\d)?))?$`)
)

// maxNumberLength keeps the conversion of a number's digits quick.
const maxNumberLength = 400

// resolvePlain gives an unquoted scalar its YAML 1.1 type. It refuses 00501 and 12:30, which a
// pipeline would silently take for 321 and 750.
func resolvePlain(text string) (rules.Value, error) {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return rules.Null(), nil
	case "true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON":
		return rules.Bool(true), nil
	case "false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF":
		return rules.Bool(false), nil
	case ".nan", ".NaN", ".NAN":
		return rules.Float(math.NaN()), nil
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF":
		return rules.Float(math.Inf(1)), nil
	case "-.inf", "-.Inf", "-.INF":
		return rules.Float(math.Inf(-1)), nil
	}
	digits := strings.ReplaceAll(text, "_", "")
	switch {
	case !strings.Contains("+-.0123456789", text[:1]):
		return rules.Text(text), nil
	case yamlOctal.MatchString(digits):
		return rules.Value{}, fmt.Errorf("YAML reads %.40s as a number in base 8: put quotes around it if it is a code, or drop the leading zeros", text)
	case yamlInt.MatchString(text):
		if len(digits) <= maxNumberLength {
			if n, ok := new(big.Int).SetString(digits, 0); ok {
				return rules.Value{Kind: rules.IntValue, Text: n.String()}, nil
			}
		}
		return rules.Value{}, fmt.Errorf("%.40s is not a number that can be read: put quotes around it if it is text", text)
	case yamlFloat.MatchString(text):
		f, _ := strconv.ParseFloat(digits, 64) // out of range gives infinity, as in Python
		return rules.Float(f), nil
	case yamlBase60.MatchString(text):
		return rules.Value{}, fmt.Errorf("YAML reads %.40s as a number in base 60: put quotes around it", text)
	case yamlDate.MatchString(text):
		if _, err := time.Parse(time.DateOnly, text); err != nil {
			return rules.Value{}, fmt.Errorf("there is no date %s", text)
		}
		return rules.Value{Kind: rules.TimeValue, Text: text}, nil
	case yamlTime.MatchString(text):
		return timestamp(text)
	}
	return rules.Text(text), nil
}

// timestamp respells a YAML timestamp the way DQX saves one.
func timestamp(text string) (rules.Value, error) {
	match := yamlTime.FindStringSubmatch(text)
	moment, err := time.Parse("2006-1-2 15:04:05", match[1]+" "+match[2])
	if err != nil {
		return rules.Value{}, fmt.Errorf("there is no time %s", text)
	}
	saved := moment.Format(time.DateTime)
	if micros := (strings.TrimPrefix(match[3], ".") + "000000")[:6]; micros != "000000" {
		saved += "." + micros
	}
	if zone := strings.Replace(match[4], "Z", "+0", 1); zone != "" {
		hours, minutes, _ := strings.Cut(zone[1:], ":")
		saved += fmt.Sprintf("%c%02s:%02s", zone[0], hours, minutes)
	}
	return rules.Value{Kind: rules.TimeValue, Text: saved}, nil
}

// plainText spells a scalar that is not text so that resolvePlain gives it back.
func plainText(v rules.Value) string {
	switch {
	case !v.IsSet():
		return "null"
	case v.Kind != rules.FloatValue:
		return v.Text
	case v.Text == "NaN":
		return ".nan"
	case strings.HasSuffix(v.Text, "Infinity"):
		return strings.Replace(v.Text, "Infinity", ".inf", 1)
	case !strings.Contains(v.Text, "."):
		return strings.Replace(v.Text, "e", ".0e", 1)
	}
	return v.Text
}
