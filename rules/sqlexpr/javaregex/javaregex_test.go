package javaregex

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/dlclark/regexp2/v2"
	"pgregory.net/rapid"
)

func TestParseTellsMalformedFromUnsupported(t *testing.T) {
	for _, malformed := range []string{`(a`, `a)`, `[a`, `[]`, `*a`, `a**`, `a{2,1}`, `a{`, `[b-a]`, `\y`, `a\`, `(?P<n>a)`, `(?<n>a)(?<n>b)`, `\k<n>`, `(?z)`} {
		if _, err := Parse(malformed); err == nil || errors.Is(err, ErrUnsupported) {
			t.Errorf("%s: got %v, want it malformed", malformed, err)
		}
	}
	for _, unsupported := range []string{`(?U)\w`, `\G`, `\p{InGreek}`, `\2(a)`, strings.Repeat("(", 200), strings.Repeat(`\pL`, 200), strings.Repeat("a", maxLength+1)} {
		if _, err := Parse(unsupported); !errors.Is(err, ErrUnsupported) {
			t.Errorf("%.30s: got %v, want it unsupported", unsupported, err)
		}
	}
}

func TestPostgresRefusesWhatItWouldMatchDifferently(t *testing.T) {
	tests := []struct {
		pattern string
		use     Use
		ok      bool
	}{
		{`a|ab`, Test, true}, {`a|ab`, First, false}, {`(\d+)-(\w*)`, First, true}, {`a.*?b`, All, false},
		{`^\w++$`, Test, true}, {`a++a`, Test, false}, {`(?i)(a)\1`, Test, false},
	}
	for _, tt := range tests {
		parsed, _ := Parse(tt.pattern)
		if _, _, err := parsed.Postgres(tt.use); (err == nil) != tt.ok {
			t.Errorf("%s for use %d: %v", tt.pattern, tt.use, err)
		}
	}
}

// Wherever RE2 is chosen, it answers as the backtracking engine does.
func TestRE2AgreesWithRegexp2(t *testing.T) {
	pieces := strings.Fields(`a a b . \s \S [^a] \w é \r \n ^ $ $ \b \Z ( ) (?: (?> | * + ? *+ +? {2} (?m) (?s) (?i)`)
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			written := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 6).Draw(t, "pattern"), "")
			parsed, err := Parse(written)
			if err != nil {
				continue
			}
			reference := regexp2.MustCompile(parsed.Regexp2())
			pattern, except, ok := parsed.RE2(Test)
			text := rapid.StringOfN(rapid.RuneFrom([]rune("aabAé \r\n\n")), 0, 5, -1).Draw(t, "text")
			if !ok || except != "" && regexp.MustCompile(except).MatchString(text) {
				continue
			}
			if want, err := reference.MatchString(text); err != nil || regexp.MustCompile(pattern).MatchString(text) != want {
				t.Fatalf("%s as %s on %q: want %v, %v", written, pattern, text, want, err)
			}
		}
	})
}
