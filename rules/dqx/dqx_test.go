package dqx_test

import (
	"errors"
	"flag"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dqstudio/rules"
	"dqstudio/rules/dqx"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "500")
	os.Exit(m.Run())
}

func TestScalarsFollowYAML11(t *testing.T) {
	for written, want := range map[string]string{
		"yes": "true", "Off": "false", "y": `"y"`, "'no'": `"no"`, "~": "null",
		"1e3": `"1e3"`, "1.0e+3": "1000.0", "1.0e-05": "1e-05", ".5": "0.5", ".nan": "NaN", "-.inf": "-Infinity",
		"007": "7", "08": `"08"`, "0x1F": "31", "1_000": "1000", "0o7": `"0o7"`,
		"123456789012345678901234567890": "123456789012345678901234567890",
		"2024-01-31":                     `"2024-01-31"`,
		"2024-1-5t9:00:00.5Z":            `"2024-01-05 09:00:00.500000+00:00"`,
		"2024-01-31 10:00:00 -2":         `"2024-01-31 10:00:00-02:00"`,
		"!!str 12":                       `"12"`,
		"größe 😀":                        `"gr\u00f6\u00dfe \ud83d\ude00"`,
		"{b: 1, <<: {a: 2, b: 3}}":       `{"a": 2, "b": 1}`,
	} {
		value, err := dqx.ParseValue(written)
		if got := dqx.PythonJSON(value); err != nil || got != want {
			t.Errorf("%s reads as %s (%v), want %s", written, got, err, want)
		}
	}
}

func TestBadFilesNameThePlace(t *testing.T) {
	bomb := "- &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := '1'; i <= '9'; i++ {
		bomb += "- &a" + string(i) + " [" + strings.Repeat("*a"+string(i-1)+", ", 10) + "]\n"
	}
	tests := map[string]struct {
		filename, text, want string
		kind                 error
	}{
		"a map":         {"a.yml", "check: {}", "line 1: a checks file is a list", rules.ErrInvalid},
		"a tab":         {"a.yml", "- a: 1\n- b:\n\tc: 1", "line 3: YAML is indented with spaces", rules.ErrInvalid},
		"a fence":       {"a.yml", "```yaml\n- a: 1\n```", "line 1: remove the ```", rules.ErrInvalid},
		"a hard space":  {"a.yml", "- a: 1\n- b:\u00a01\n  c: 2", "line 2: this line has a non-breaking space", rules.ErrInvalid},
		"a postcode":    {"a.yml", "- 1\n- 00501", "line 2: YAML reads 00501 as a number in base 8", rules.ErrInvalid},
		"a time of day": {"a.yml", "- 12:30", "base 60", rules.ErrInvalid},
		"a key twice":   {"a.yml", "- a: 1\n  a: 2", `line 2: the key "a" is given twice`, rules.ErrInvalid},
		"no such date":  {"a.yml", "- 1\n- 2023-02-30", "line 2: there is no date", rules.ErrInvalid},
		"two files":     {"a.yml", "- 1\n---\n- 2", "second document", rules.ErrInvalid},
		"Latin-1":       {"a.yml", "- a\n- gr\xf6sse", "line 2: the text is not UTF-8", rules.ErrInvalid},
		"bad JSON":      {"a.JSON", "[\n{\"a\": 1},\n{\"a\" 1}]", "line 3: this is not valid JSON", rules.ErrInvalid},
		"deep JSON":     {"a.json", strings.Repeat("[", 100) + strings.Repeat("]", 100), "nests deeper", rules.ErrInvalid},
		"a hard indent": {"a.yml", "- a: 1\n  \u00a0filter: b", "line 2: this line has a non-breaking space", rules.ErrInvalid},
		"a hard ending": {"a.yml", "- a: [b\u00a0, c]", "line 1: this line has a non-breaking space", rules.ErrInvalid},
		"curly quotes":  {"a.yml", "- 1\n- [“open”]", "line 2: curly quotes", rules.ErrInvalid},
		"semicolons":    {"a.yml", "- [open; paid]", "line 1: a list's items have commas", rules.ErrInvalid},
		"a last comma":  {"a.json", "[1,\n]", "remove a comma", rules.ErrInvalid},
		"a comment":     {"a.json", "// rules\n[]", "remove the comment", rules.ErrInvalid},
		"Python's None": {"a.json", "[None]", "null for NaN, Infinity or None", rules.ErrInvalid},
		"deep YAML":     {"a.yml", strings.Repeat("[", 20_000), "nests deeper than 64", rules.ErrInvalid},
		"a long list":   {"a.yml", "[" + strings.Repeat("a,", rules.MaxValues) + "]", "more than 1000000 lines and list items", rules.ErrTooLarge},
		"alias bomb":    {"a.yml", bomb, "aliases expanded", rules.ErrTooLarge},
	}
	for name, tt := range tests {
		_, err := dqx.Parse(tt.filename, []byte(tt.text))
		if !errors.Is(err, tt.kind) || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%s: got %v, want %q", name, err, tt.want)
		}
	}
}

func TestFilesAsWindowsSavesThem(t *testing.T) {
	for filename, text := range map[string]string{
		"a.yml":  "\ufeff# rules\r\n\r\n- name: a\r\n",
		"a.json": "\ufeff[\r\n\r\n\t{\"name\": \"a\"}]\r\n",
	} {
		list, err := dqx.Parse(filename, []byte(text))
		if err != nil || len(list) != 1 || list[0].Name() != "a" || list[0].Line != 3 {
			t.Errorf("%s: got %+v, %v", filename, list, err)
		}
	}
}

func values(depth int, withTimes bool) *rapid.Generator[rules.Value] {
	text := rapid.OneOf(rapid.String(), rapid.StringMatching(`[-0-9:._eE+x'" \n#a?,\[{]{0,8}`),
		rapid.SampledFrom([]string{"no", "null", "=", "<<", "2024-01-01", "2024-13-01", "SELECT 1\n  FROM t\n", " a\nb"}))
	choices := []*rapid.Generator[rules.Value]{
		rapid.Just(rules.Null()), rapid.Map(rapid.Bool(), rules.Bool), rapid.Map(rapid.Int64(), rules.Int),
		rapid.Map(rapid.Float64Range(-1e300, 1e300), rules.Float), rapid.Map(text, rules.Text),
	}
	if withTimes {
		choices = append(choices, rapid.Map(rapid.SampledFrom([]string{"2024-01-31", "2024-01-31 10:00:00.500000+02:00"}),
			func(text string) rules.Value { return rules.Value{Kind: rules.TimeValue, Text: text} }))
	}
	if depth > 0 {
		inner := values(depth-1, withTimes)
		choices = append(choices, rapid.Custom(func(t *rapid.T) rules.Value {
			return rules.List(rapid.SliceOfN(inner, 0, 4).Draw(t, "items")...)
		}), rapid.Custom(func(t *rapid.T) rules.Value {
			mapping := rules.Map()
			for _, key := range rapid.SliceOfN(text, 0, 4).Draw(t, "keys") {
				mapping = mapping.With(key, inner.Draw(t, "value"))
			}
			return mapping
		}))
	}
	return rapid.OneOf(choices...)
}

func TestWrittenFilesReadBackUnchanged(t *testing.T) {
	for filename, write := range map[string]func([]rules.Rule) []byte{"a.yml": dqx.YAML, "a.json": dqx.JSON} {
		rapid.Check(t, func(t *rapid.T) {
			rule := rules.NewRule("f", rules.Field{Key: "x", Value: values(3, filename == "a.yml").Draw(t, "value")})
			file := write([]rules.Rule{rule, rule})
			list, err := dqx.Parse(filename, file)
			if err != nil || len(list) != 2 || !list[1].Equal(rule.Value) {
				t.Fatalf("%s\nread back as %v, %v", file, list, err)
			}
		})
	}
}

func TestSubstituteMakesOnePass(t *testing.T) {
	rule, _ := dqx.ParseRule(`{"{{ a }}": ["{{a}} and {{  b }}", "{{ input_view }}", 1]}`)
	got := dqx.Substitute(rule, map[string]string{"a": "{{ b }}", "b": "2"}).String()
	if want := `{"{{ a }}":["{{ b }} and 2","{{ input_view }}",1]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestKeysKeepTheirType(t *testing.T) {
	const text = "1: a\n\"2\": b\non: c\n"
	if rule, _ := dqx.ParseRule(text); dqx.RuleYAML(rule) != text {
		t.Errorf("got %s", dqx.RuleYAML(rule))
	}
}
