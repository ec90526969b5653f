package javaregex

import (
	"errors"
	"fmt"
	"strings"
)

// Piece is one part of a replacement: Text, or if that is "" the group with this number.
type Piece struct {
	Text  string
	Group int
}

// Replacement reads Java's replacement text, in which $1 and ${name} are groups and \ escapes.
func (p *Pattern) Replacement(text string) ([]Piece, error) {
	var pieces []Piece
	for reader := (&parser{rest: text}); reader.rest != ""; {
		if !reader.accept("$") {
			if reader.accept(`\`) && reader.rest == "" {
				return nil, errors.New("the replacement ends in a backslash")
			}
			pieces = append(pieces, Piece{Text: string(reader.take())})
			continue
		}
		group, ok := reader.groupNumber(p.Groups)
		if !ok && reader.accept("{") {
			var name string
			name, reader.rest, ok = strings.Cut(reader.rest, "}")
			group = p.Names[name]
			ok = ok && group > 0
		}
		if !ok || group > p.Groups {
			return nil, fmt.Errorf(`a $ in the replacement names none of the pattern's %d groups; write \$ for the character itself`, p.Groups)
		}
		pieces = append(pieces, Piece{Group: group})
	}
	return pieces, nil
}

// groupNumber reads a digit, and as many more as still give the number of a group.
func (p *parser) groupNumber(groups int) (number int, ok bool) {
	for p.rest != "" && p.rest[0] >= '0' && p.rest[0] <= '9' && (!ok || number*10+int(p.rest[0]-'0') <= groups) {
		number, ok = number*10+int(p.take()-'0'), true
	}
	return number, ok
}
