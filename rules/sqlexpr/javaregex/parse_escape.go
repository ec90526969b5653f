package javaregex

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

var (
	propertyName = regexp.MustCompile(`^([pP])(?:\{([^}]*)\}|([A-Za-z]))`)
	codePoint    = regexp.MustCompile(`^(?:x([[:xdigit:]]{2})|x\{([[:xdigit:]]{1,7})\}|u([[:xdigit:]]{4})(?:\\u([dD][c-fC-F][[:xdigit:]]{2}))?|0([0-3][0-7]{2}|[0-7]{1,2}))`)
	controls     = map[rune]rune{'t': '\t', 'n': '\n', 'r': '\r', 'f': '\f', 'a': '\a', 'e': 0x1b}
	assertions   = map[byte]kind{'A': textStart, 'z': textEnd, 'Z': finalLineEnd, 'b': wordBoundary, 'B': notWordBoundary}
)

// escape reads what follows a backslash outside a class.
func (p *parser) escape() *node {
	if p.rest == "" {
		p.fail("it ends in a backslash")
		return nil
	}
	next := p.rest[0]
	if assertion, ok := assertions[next]; ok {
		p.take()
		return &node{kind: assertion, set: p.terminators()}
	}
	switch {
	case next >= '1' && next <= '9':
		number, _ := p.groupNumber(p.Groups)
		return p.backReference(number)
	case p.accept("k"):
		if found := p.match(groupName); found != nil && p.Names[found[1]] != 0 {
			return p.backReference(p.Names[found[1]])
		}
		p.fail(`\k names no earlier group`)
		return nil
	case p.accept("R"):
		pair := &node{kind: sequence, inside: []*node{p.oneOf(setOf("\r")), p.oneOf(lineFeed)}}
		return &node{kind: choice, inside: []*node{pair, p.oneOf(shorthands['v'])}}
	}
	if set, ok := p.classEscape(); ok {
		return p.oneOf(set)
	}
	r := p.characterEscape()
	return p.oneOf(p.letters(r, r))
}

func (p *parser) backReference(number int) *node {
	if number > p.Groups {
		p.fail("a reference to a group that comes later or not at all %w", ErrUnsupported)
	}
	opening := `(?:\`
	if p.ignoreCase {
		opening = `(?i:\`
	}
	return &node{kind: backReference, text: opening + strconv.Itoa(number) + ")"}
}

// classEscape reads an escape that stands for many characters, if one comes next.
func (p *parser) classEscape() (set runeSet, ok bool) {
	if p.rest == "" {
		return nil, false
	}
	letter := rune(p.rest[0])
	if found := p.match(propertyName); found != nil {
		if set, ok = property(found[2]+found[3], p.ignoreCase); !ok {
			p.fail(`the property \%.40s %w`, found[0], ErrUnsupported)
		}
	} else if set, ok = shorthands[unicode.ToLower(letter)]; ok {
		p.take()
	} else {
		return nil, false
	}
	if unicode.IsUpper(letter) {
		return set.negated(), true
	}
	return set, true
}

func (p *parser) characterEscape() rune {
	number := func(digits string, base int) rune {
		n, _ := strconv.ParseInt(digits, base, 32)
		return rune(n)
	}
	switch found := p.match(codePoint); {
	case found == nil:
	case found[5] != "":
		return number(found[5], 8)
	case found[4] != "":
		return utf16.DecodeRune(number(found[3], 16), number(found[4], 16))
	case number(found[2], 16) > unicode.MaxRune:
		p.fail(`\%s is no character`, found[0])
	default:
		return number(found[1]+found[2]+found[3], 16)
	}
	r := p.take()
	switch control, ok := controls[r]; {
	case ok:
		return control
	case r == 'c' && p.rest != "":
		return p.take() ^ 64
	case strings.ContainsRune("GXN", r):
		p.fail(`\%c %w`, r, ErrUnsupported)
	case r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)):
		p.fail(`\%c means nothing here`, r)
	}
	return r
}

// class reads what follows "[", up to and including its "]".
func (p *parser) class() runeSet {
	defer p.nest()()
	negate := p.accept("^")
	set := p.classMembers(true)
	for p.accept("&&") {
		if others := p.classMembers(false); len(others) > 0 && len(set) > 0 {
			set = set.intersection(others)
		} else {
			p.fail("&& with nothing on one side %w", ErrUnsupported)
		}
	}
	if !p.accept("]") {
		p.fail("a [ is never closed")
	}
	if negate {
		return set.negated()
	}
	return set
}

func (p *parser) classMembers(first bool) runeSet {
	var members []runeSet
	for ; p.more() && (first || p.rest[0] != ']') && !strings.HasPrefix(p.rest, "&&"); first = false {
		members = append(members, p.classMember())
		p.count(members[len(members)-1])
	}
	return union(members...)
}

func (p *parser) classMember() runeSet {
	low := p.take()
	switch low {
	case '[':
		return p.class()
	case '\\':
		if set, ok := p.classEscape(); ok {
			return set
		}
		low = p.characterEscape()
	}
	if len(p.rest) < 2 || p.rest[0] != '-' || p.rest[1] == ']' || p.rest[1] == '[' {
		return p.letters(low, low)
	}
	p.take()
	high := p.take()
	if high == '\\' {
		high = p.characterEscape()
	}
	if high < low {
		p.fail("the range %c-%c runs backwards", low, high)
		return nil
	}
	return p.letters(low, high)
}
