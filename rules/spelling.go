package rules

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Legible returns a name without what the eye cannot tell apart: how its accents are stored, which
// kind of space it has, and characters of no width.
func Legible(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		return name
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case r <= unicode.MaxASCII:
		case unicode.IsSpace(r):
			return ' '
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, name))
}

// LookAlike reports whether two names read the same, in any letter case.
func LookAlike(a, b string) bool { return strings.EqualFold(Legible(a), Legible(b)) }

// MeantKey returns the known key that a written one would be but for its capitals, spaces, dashes
// or underscores. It returns "" for a key that is right, or is another altogether.
func MeantKey(written string, known []string) (meant string) {
	if strings.HasPrefix(written, "_") {
		return "" // switched off, or private
	}
	typed := bareKey(written)
	for _, key := range known {
		if key == written {
			return ""
		} else if strings.EqualFold(bareKey(key), typed) {
			meant = key
		}
	}
	return meant
}

func bareKey(key string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) || r > unicode.MaxASCII && unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, key)
}

// jsonSlips are what people and programs write for JSON, by how a parser's message quotes their first character.
var jsonSlips = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile("'`'"), "remove the ``` lines around the text"},
	{regexp.MustCompile(`'[/#]'`), "remove the comment, since JSON has none"},
	{regexp.MustCompile(`'[NITF]' (at start|looking)`), "write null, true or false in small letters, and null for NaN, Infinity or None"},
	{regexp.MustCompile(`'(\\'|[“”])'`), `put text between straight double quotes, "like this"`},
	{regexp.MustCompile(`'[,\]}]' (at start|looking)`), "remove a comma that no value follows"},
	{regexp.MustCompile(`'(\\u00a0|Â|â)'`), "replace curly quotes and non-breaking spaces with ordinary ones"},
}

// NotJSON words a parser's fault, with the fix if it is a usual one.
func NotJSON(fault error) string {
	for _, slip := range jsonSlips {
		if slip.pattern.MatchString(fault.Error()) {
			return fmt.Sprintf("this is not valid JSON: %s (%v)", slip.advice, fault)
		}
	}
	return fmt.Sprintf("this is not valid JSON: %v", fault)
}
