package scalar

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/dlclark/regexp2/v2"

	"dqstudio/rules/sqlexpr/javaregex"
)

// matchTimeout stops a pattern that backtracks without end.
const matchTimeout = 2 * time.Second

var errTooSlow = fmt.Errorf("the regular expression takes more than %s on one value", matchTimeout)

type regex struct {
	parsed   *javaregex.Pattern
	compiled *regexp2.Regexp
}

var compiledRegex = remembered(func(pattern string) (*regex, error) {
	// The pattern may come from a column, so the errors do not say more.
	parsed, err := javaregex.Parse(pattern)
	if err != nil {
		return nil, errors.New("a regular expression is malformed or not supported")
	}
	compiled, err := regexp2.Compile(parsed.Regexp2())
	if err != nil {
		return nil, errors.New("a regular expression is not supported")
	}
	compiled.MatchTimeout = matchTimeout
	return &regex{parsed, compiled}, nil
})

// withRegex makes a function of a text, a pattern and perhaps one more argument.
func withRegex(use func(r *regex, text, extra string) (any, error)) func([]string) (any, error) {
	return func(args []string) (any, error) {
		r, err := compiledRegex(args[1])
		if err != nil {
			return nil, err
		}
		return use(r, args[0], args[len(args)-1])
	}
}

func (r *regex) test(text, _ string) (any, error) {
	found, err := r.compiled.MatchString(text)
	if err != nil {
		return nil, errTooSlow
	}
	return found, nil
}

// each visits the matches for as long as visit returns true.
func (r *regex) each(text []rune, visit func(*regexp2.Match) bool) error {
	match, err := r.compiled.FindRunesMatch(text)
	for err == nil && match != nil && visit(match) {
		match, err = r.compiled.FindNextMatch(match)
	}
	if err != nil {
		return errTooSlow
	}
	return nil
}

func (r *regex) groups(text, number string, all bool) ([]string, error) {
	group, _ := strconv.Atoi(number)
	found, missing := []string{}, false
	err := r.each([]rune(text), func(match *regexp2.Match) bool {
		if missing = group < 0 || group > r.parsed.Groups; !missing {
			found = append(found, match.GroupByNumber(group).String())
		}
		return all
	})
	if missing {
		return nil, errors.New("the regular expression has no group of that number")
	}
	return found, err
}

func (r *regex) extract(text, number string) (any, error) {
	found, err := r.groups(text, number, false)
	return strings.Join(found, ""), err
}

func (r *regex) extractAll(text, number string) (any, error) { return r.groups(text, number, true) }

// position counts from 1 in UTF-16, as Java does. Spark ignores the group that is asked for.
func (r *regex) position(text, _ string) (any, error) {
	runes, position := []rune(text), 0
	err := r.each(runes, func(match *regexp2.Match) bool {
		position = len(utf16.Encode(runes[:match.RuneIndex])) + 1
		return false
	})
	return strconv.Itoa(position), err
}

func (r *regex) replace(text, replacement string) (any, error) {
	pieces, malformed := r.parsed.Replacement(replacement)
	var replaced strings.Builder
	runes, done, matched := []rune(text), 0, false
	err := r.each(runes, func(match *regexp2.Match) bool {
		replaced.WriteString(string(runes[done:match.RuneIndex]))
		for _, piece := range pieces {
			replaced.WriteString(piece.Text)
			if piece.Text == "" {
				replaced.WriteString(match.GroupByNumber(piece.Group).String())
			}
		}
		done, matched = match.RuneIndex+match.RuneLength, true
		return true
	})
	if matched && malformed != nil {
		return nil, malformed
	}
	return replaced.String() + string(runes[done:]), err
}

func (r *regex) split(text, limitText string) (any, error) {
	limit, _ := strconv.Atoi(limitText)
	if r.compiled.String() == "" && text != "" {
		if limit <= 0 {
			limit = -1
		}
		return strings.SplitN(text, "", limit), nil
	}
	var parts []string
	runes, done := []rune(text), 0
	err := r.each(runes, func(match *regexp2.Match) bool {
		if len(parts) == limit-1 {
			return false
		}
		// An empty match at the start splits nothing off.
		if end := match.RuneIndex + match.RuneLength; end > 0 {
			parts, done = append(parts, string(runes[done:match.RuneIndex])), end
		}
		return true
	})
	return append(parts, string(runes[done:])), err
}
