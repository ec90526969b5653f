package scalar

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// maxDepth is as deep as Spark reads JSON.
const maxDepth = 1000

// jsonValue keeps what a map would lose: the order of keys, repeated keys, and numbers as written.
type jsonValue struct {
	// token is the opening json.Delim of an object or array, or a string, json.Number, bool or nil.
	token json.Token
	keys  []string
	items []jsonValue
}

func (v jsonValue) isObject() bool { return v.token == json.Delim('{') }
func (v jsonValue) isArray() bool  { return v.token == json.Delim('[') }

// readJSON reads the first value in a text. Like Spark, it ignores what follows.
func readJSON(text string) (jsonValue, bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	v, ok := readValue(decoder, 0)
	// Only a bracket or a quote ends a value by itself: 12ab is no number.
	if _, isText := v.token.(string); ok && !isText && !v.isObject() && !v.isArray() {
		rest := text[decoder.InputOffset():]
		ok = rest == "" || strings.ContainsAny(rest[:1], " \t\r\n")
	}
	return v, ok
}

func readValue(decoder *json.Decoder, depth int) (v jsonValue, ok bool) {
	var err error
	if v.token, err = decoder.Token(); err != nil || depth > maxDepth {
		return v, false
	}
	if !v.isObject() && !v.isArray() {
		return v, true
	}
	for decoder.More() {
		if v.isObject() {
			token, err := decoder.Token()
			key, ok := token.(string)
			if err != nil || !ok {
				return v, false
			}
			v.keys = append(v.keys, key)
		}
		item, ok := readValue(decoder, depth+1)
		if !ok {
			return v, false
		}
		v.items = append(v.items, item)
	}
	_, err = decoder.Token()
	return v, err == nil
}

var (
	anyString      = regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`)
	needsRequoting = regexp.MustCompile(`(?s)\\.|["\x00-\x1f]`)
)

// readLooseJSON also takes strings in single quotes or with raw line breaks, as get_json_object does.
func readLooseJSON(text string) (jsonValue, bool) {
	if v, ok := readJSON(text); ok {
		return v, true
	}
	return readJSON(anyString.ReplaceAllStringFunc(text, func(quoted string) string {
		return `"` + needsRequoting.ReplaceAllStringFunc(quoted[1:len(quoted)-1], func(found string) string {
			switch {
			case found == `\'`:
				return "'"
			case len(found) > 1:
				return found
			}
			return fmt.Sprintf(`\u%04x`, found[0])
		}) + `"`
	}))
}

// String is compact JSON, with fractions spelled as Java spells a double.
func (v jsonValue) String() string {
	var text strings.Builder
	v.write(&text)
	return text.String()
}

func (v jsonValue) write(to *strings.Builder) {
	switch token := v.token.(type) {
	case nil:
		to.WriteString("null")
	case bool:
		to.WriteString(strconv.FormatBool(token))
	case string:
		to.WriteString(quoteJSON(token))
	case json.Number:
		to.WriteString(javaNumber(token.String()))
	case json.Delim:
		to.WriteRune(rune(token))
		for i, item := range v.items {
			if i > 0 {
				to.WriteByte(',')
			}
			if v.isObject() {
				to.WriteString(quoteJSON(v.keys[i]) + ":")
			}
			item.write(to)
		}
		// Each closing bracket comes two after its opening one in ASCII.
		to.WriteRune(rune(token) + 2)
	}
}

var (
	needsEscape  = regexp.MustCompile(`["\\\x00-\x1f]`)
	shortEscapes = map[string]string{`"`: `\"`, `\`: `\\`, "\b": `\b`, "\f": `\f`, "\n": `\n`, "\r": `\r`, "\t": `\t`}
)

func quoteJSON(text string) string {
	return `"` + needsEscape.ReplaceAllStringFunc(text, func(found string) string {
		if short, ok := shortEscapes[found]; ok {
			return short
		}
		return fmt.Sprintf(`\u%04X`, found[0])
	}) + `"`
}

func isWholeNumber(text string) bool { return !strings.ContainsAny(text, ".eE") }

func javaNumber(text string) string {
	if isWholeNumber(text) {
		return text
	}
	f, _ := strconv.ParseFloat(text, 64)
	if size := math.Abs(f); size != 0 && (size < 1e-3 || size >= 1e7) {
		return scientific(strings.ToLower(strings.TrimPrefix(fmt.Sprint(f), "+")))
	}
	if text = strconv.FormatFloat(f, 'f', -1, 64); isWholeNumber(text) {
		return text + ".0"
	}
	return text
}
