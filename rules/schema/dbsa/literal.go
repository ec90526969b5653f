package dbsa

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	numberLiteral = regexp.MustCompile(`^(?:0[xXoObB][0-9a-fA-F_]+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:[eE][+-]?\d+)?)`)
	escape        = regexp.MustCompile(`\\(?:[\n\\'"abfnrtv]|[0-7]{1,3}|x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8})`)
	plainEscapes  = map[byte]string{'\n': "", '\\': `\`, '\'': "'", '"': `"`, 'a': "\a", 'b': "\b", 'f': "\f", 'n': "\n", 'r': "\r", 't': "\t", 'v': "\v"}
)

// unescape keeps a backslash that starts no escape, as Python does.
func unescape(body string) string {
	if !strings.Contains(body, `\`) {
		return body
	}
	return escape.ReplaceAllStringFunc(body, func(found string) string {
		if plain, isPlain := plainEscapes[found[1]]; isPlain {
			return plain
		}
		digits, base := found[2:], 16
		if found[1] <= '7' {
			digits, base = found[1:], 8
		}
		code, _ := strconv.ParseInt(digits, base, 32) // One that is too large becomes U+FFFD.
		return string(rune(code))
	})
}

func parseNumber(text string) (value, bool) {
	if n, err := strconv.ParseInt(text, 0, 64); err == nil {
		return n, true
	}
	f, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	return f, err == nil && strings.ContainsAny(text, ".eE")
}

// cleanDoc is Python's inspect.cleandoc: no common indentation, and no blank lines around.
func cleanDoc(doc string) string {
	lines := strings.Split(doc, "\n")
	margin := len(doc) * tabWidth
	for i, line := range lines {
		lines[i] = expandTabs(line)
		if content := strings.TrimLeft(lines[i], " "); i > 0 && content != "" {
			margin = min(margin, len(lines[i])-len(content))
		}
	}
	for i, line := range lines[1:] {
		lines[i+1] = line[min(margin, len(line)):]
	}
	lines[0] = strings.TrimLeft(lines[0], " ")
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}

const tabWidth = 8

func expandTabs(line string) string {
	var expanded []rune
	for _, r := range line {
		if r == '\t' {
			expanded = append(expanded, []rune(strings.Repeat(" ", tabWidth-len(expanded)%tabWidth))...)
		} else {
			expanded = append(expanded, r)
		}
	}
	return string(expanded)
}
