// Package javaregex reads Java's regular expressions, which Spark uses, and writes them for other
// regular expression engines with the same meaning.
package javaregex

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ErrUnsupported marks a pattern that is right in Java but cannot be translated.
var ErrUnsupported = errors.New("is not supported")

const (
	maxLength  = 32 << 10
	maxNesting = 100
	// maxRanges bounds the size of all character sets together: \p{L} alone has some 650 ranges.
	maxRanges = 50_000
	unbounded = -1
)

type kind int

const (
	character kind = iota
	sequence
	choice
	capture
	repeat
	atomic
	lookaround
	backReference
	textStart
	textEnd
	// finalLineEnd is the end of the text, or a line terminator that ends it: $ without (?m).
	finalLineEnd
	lineStart
	lineEnd
	wordBoundary
	notWordBoundary
)

type node struct {
	kind   kind
	inside []*node
	// set is what a character may be, or what ends a line.
	set runeSet
	// least and most bound a repeat.
	least, most int
	lazy        bool
	// text opens a lookaround, or is a whole back-reference.
	text string
}

// Pattern is a parsed regular expression.
type Pattern struct {
	root *node
	// Groups is the number of capturing groups, and Names gives the numbers of the named ones.
	Groups int
	Names  map[string]int
}

type flags struct{ ignoreCase, unicodeCase, multiline, dotAll, comments, unixLines bool }

type parser struct {
	Pattern
	flags
	rest            string
	nesting, ranges int
	err             error
}

// Parse reads a pattern. An error is ErrUnsupported, or else says why Java would refuse it.
func Parse(text string) (*Pattern, error) {
	if len(text) > maxLength {
		return nil, fmt.Errorf("a pattern of more than %d KiB %w", maxLength>>10, ErrUnsupported)
	}
	p := &parser{rest: withoutQuoting(text), Pattern: Pattern{Names: map[string]int{}}}
	p.root = p.choice()
	if p.rest != "" {
		p.fail("a ) has no (")
	}
	return &p.Pattern, p.err
}

var quoting = regexp.MustCompile(`(?s)\\Q.*?(?:\\E|$)|\\.`)

// withoutQuoting spells what stands between \Q and \E as escapes.
func withoutQuoting(text string) string {
	return quoting.ReplaceAllStringFunc(text, func(escape string) string {
		quoted, ok := strings.CutPrefix(escape, `\Q`)
		if !ok {
			return escape
		}
		var spelled strings.Builder
		for _, r := range strings.TrimSuffix(quoted, `\E`) {
			fmt.Fprintf(&spelled, `\x{%x}`, r)
		}
		return spelled.String()
	})
}

// fail keeps the first error, and ends the input so that every loop stops.
func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
	p.rest = ""
}

func (p *parser) accept(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *parser) match(pattern *regexp.Regexp) []string {
	found := pattern.FindStringSubmatch(p.rest)
	if found != nil {
		p.rest = p.rest[len(found[0]):]
	}
	return found
}

func (p *parser) take() rune {
	r, size := utf8.DecodeRuneInString(p.rest)
	p.rest = p.rest[size:]
	return r
}

var (
	blanksAndComments = regexp.MustCompile(`^(?:[ \t-\r]|#.*)*`)
	bounds            = regexp.MustCompile(`^\{(\d{1,9})(,(\d{0,9}))?\}`)
	flagGroup         = regexp.MustCompile(`^\?([a-zA-Z]*)(?:-([a-zA-Z]*))?([:)])`)
	groupName         = regexp.MustCompile(`^<([a-zA-Z][a-zA-Z0-9]*)>`)
	lookaroundOpening = regexp.MustCompile(`^\?<?[=!]`)
)

func (p *parser) more() bool {
	if p.comments {
		p.match(blanksAndComments)
	}
	return p.rest != ""
}

func (p *parser) nest() func() {
	if p.nesting++; p.nesting > maxNesting {
		p.fail("nesting more than %d deep %w", maxNesting, ErrUnsupported)
	}
	return func() { p.nesting-- }
}

func (p *parser) choice() *node {
	defer p.nest()()
	options := []*node{p.sequence()}
	for p.accept("|") {
		options = append(options, p.sequence())
	}
	if len(options) == 1 {
		return options[0]
	}
	return &node{kind: choice, inside: options}
}

func (p *parser) sequence() *node {
	items := &node{kind: sequence}
	for p.more() && p.rest[0] != '|' && p.rest[0] != ')' {
		if atom := p.atom(); atom != nil {
			items.inside = append(items.inside, p.quantified(atom))
		}
	}
	if len(items.inside) == 1 {
		return items.inside[0]
	}
	return items
}

func (p *parser) quantified(atom *node) *node {
	n := &node{kind: repeat, inside: []*node{atom}, most: unbounded}
	switch p.more(); {
	case p.accept("*"):
	case p.accept("+"):
		n.least = 1
	case p.accept("?"):
		n.most = 1
	default:
		found := p.match(bounds)
		if found == nil {
			return atom
		}
		n.least, _ = strconv.Atoi(found[1])
		if found[2] == "" {
			n.most = n.least
		} else if found[3] != "" {
			if n.most, _ = strconv.Atoi(found[3]); n.most < n.least {
				p.fail("%s runs backwards", found[0])
			}
		}
	}
	if p.accept("+") {
		return &node{kind: atomic, inside: []*node{n}}
	}
	n.lazy = p.accept("?")
	return n
}

func (p *parser) terminators() runeSet {
	if p.unixLines {
		return lineFeed
	}
	return lineTerminators
}

func (p *parser) oneOf(set runeSet) *node {
	p.count(set)
	return &node{kind: character, set: set}
}

func (p *parser) count(set runeSet) {
	if p.ranges += len(set); p.ranges > maxRanges {
		p.fail("a pattern with this many character classes %w", ErrUnsupported)
	}
}

func (p *parser) letters(low, high rune) runeSet {
	set := runeSet{{low, high}}
	switch {
	case p.ignoreCase && p.unicodeCase:
		// Folding visits each character, so a long range counts for many.
		p.ranges += int(max(min(high, lastCased)-low, 0)) / 64
		return set.folded(lastCased)
	case p.ignoreCase:
		return set.folded(unicode.MaxASCII)
	}
	return set
}

// atom returns nil for a group that only sets flags.
func (p *parser) atom() *node {
	switch r := p.take(); {
	case r == '(':
		return p.group()
	case r == '[':
		return p.oneOf(p.class())
	case r == '\\':
		return p.escape()
	case r == '.' && p.dotAll:
		return p.oneOf(anyCharacter)
	case r == '.':
		return p.oneOf(p.terminators().negated())
	case r == '^' && p.multiline:
		return &node{kind: lineStart, set: p.terminators()}
	case r == '^':
		return &node{kind: textStart}
	case r == '$' && p.multiline:
		return &node{kind: lineEnd, set: p.terminators()}
	case r == '$':
		return &node{kind: finalLineEnd, set: p.terminators()}
	case strings.ContainsRune("*+?{", r):
		p.fail(`%c has nothing to repeat; write \%c for the character itself`, r, r)
		return nil
	default:
		return p.oneOf(p.letters(r, r))
	}
}

func (p *parser) group() *node {
	outer, n := p.flags, &node{kind: sequence}
	if found := p.match(flagGroup); found != nil {
		p.setFlags(found[1], true)
		p.setFlags(found[2], false)
		if found[3] == ")" {
			return nil
		}
	} else if found := p.match(lookaroundOpening); found != nil {
		n.kind, n.text = lookaround, "("+found[0]
	} else if p.accept("?>") {
		n.kind = atomic
	} else {
		n.kind = capture
		p.numberGroup()
	}
	n.inside = []*node{p.choice()}
	if !p.accept(")") {
		p.fail("a ( is never closed")
	}
	p.flags = outer
	if n.kind == sequence {
		return n.inside[0]
	}
	return n
}

func (p *parser) numberGroup() {
	p.Groups++
	if !p.accept("?") {
		return
	}
	if found := p.match(groupName); found == nil || p.Names[found[1]] != 0 {
		p.fail("(? starts no kind of group that Java knows; a named one is (?<name>…), each name once")
	} else {
		p.Names[found[1]] = p.Groups
	}
}

func (p *parser) setFlags(letters string, on bool) {
	known := map[rune]*bool{'i': &p.ignoreCase, 'u': &p.unicodeCase, 'm': &p.multiline, 's': &p.dotAll, 'x': &p.comments, 'd': &p.unixLines}
	for _, letter := range letters {
		if flag, ok := known[letter]; ok {
			*flag = on
		} else if letter == 'U' || letter == 'c' {
			p.fail("the flag (?%c) %w", letter, ErrUnsupported)
		} else {
			p.fail("(?%c) is no flag", letter)
		}
	}
}
