package cell

import (
	"strings"
	"time"
)

// scanner consumes the parts of a date from the front of a text.
type scanner []byte

// number takes a run of digits, and returns its value and length.
func (s *scanner) number() (value, length int) {
	const longest = 9
	for ; length < len(*s) && isDigit((*s)[length]); length++ {
		if length < longest {
			value = value*10 + int((*s)[length]-'0')
		}
	}
	*s = (*s)[length:]
	return value, length
}

// oneOf takes and returns the next byte if it is in set, and else returns 0.
func (s *scanner) oneOf(set string) byte {
	if len(*s) == 0 || strings.IndexByte(set, (*s)[0]) < 0 {
		return 0
	}
	c := (*s)[0]
	*s = (*s)[1:]
	return c
}

// word takes a word in any case.
func (s *scanner) word(word string) bool {
	found := len(*s) >= len(word) && isWord((*s)[:len(word)], word)
	if found {
		*s = (*s)[len(word):]
	}
	return found
}

// month takes an English month's name, and returns its number or 0.
func (s *scanner) month() int {
	if len(*s) == 0 || isDigit((*s)[0]) {
		return 0
	}
	for month := time.January; month <= time.December; month++ {
		if name := month.String(); s.word(name[:3]) {
			_ = s.word(name[3:]) || month == time.September && s.word("t")
			s.oneOf(".")
			return int(month)
		}
	}
	return 0
}
