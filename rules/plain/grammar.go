package plain

import (
	"regexp"
	"slices"
	"strings"
)

// grammar holds the ways of saying each symbol. A pattern is words, <symbols>, (alternatives|…),
// [optional parts] and $phrases, which stand for a pattern of their own. OPEN and CLOSE are brackets.
type grammar struct {
	phrases     map[string]string
	productions map[string][]production
	// words are all that the patterns hold.
	words map[string]bool
	// sieves drop the readings of a symbol that can come to nothing, before they multiply.
	sieves map[string]func(*parser, []reading) []reading
}

// production finds every reading of a symbol that starts at a token.
type production func(p *parser, at int) []reading

// reading is what some tokens, up to end, could mean.
type reading struct {
	end     int
	meaning any
}

// symbol is a part of speech whose meanings are of type T.
type symbol[T any] string

// match is what one pattern found: its symbols' meanings and its own words, in order.
type match struct {
	symbols  []string
	meanings []any
	words    []string
}

// has reports whether the pattern itself matched any of some words.
func (m match) has(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(m.words, wordOf(word)) })
}

func (s symbol[T]) all(m match) (meanings []T) {
	for i, name := range m.symbols {
		if name == string(s) {
			meanings = append(meanings, m.meanings[i].(T))
		}
	}
	return meanings
}

// of returns the first meaning of the symbol in a match, or the zero one.
func (s symbol[T]) of(m match) (meaning T) {
	if all := s.all(m); len(all) > 0 {
		return all[0]
	}
	return meaning
}

// say adds a way of saying the symbol. Its pattern must not start with the symbol itself.
func (s symbol[T]) say(g *grammar, pattern string, mean func(match) T) {
	pieces := patternPiece.FindAllString(g.expanded(pattern), -1)
	for _, piece := range pieces {
		g.words[wordOf(piece)] = true
	}
	whole := []element{{options: optionsOf(&pieces)}}
	s.scan(g, func(p *parser, at int) (readings []reading) {
		p.walk(whole, at, match{}, func(end int, m match) { readings = append(readings, reading{end, mean(m)}) })
		return readings
	})
}

// means adds words whose meaning is fixed.
func (s symbol[T]) means(g *grammar, pattern string, meaning T) {
	s.say(g, pattern, func(match) T { return meaning })
}

// scan adds a way of saying the symbol that no pattern describes.
func (s symbol[T]) scan(g *grammar, find production) {
	g.productions[string(s)] = append(g.productions[string(s)], find)
}

var (
	patternPiece = regexp.MustCompile(`[()\[\]|]|[^\s()\[\]|]+`)
	phraseName   = regexp.MustCompile(`\$\w+`)
	symbolName   = regexp.MustCompile(`^<(\w+)>$`)
)

func (g *grammar) expanded(pattern string) string {
	return phraseName.ReplaceAllStringFunc(pattern, func(name string) string { return "(" + g.expanded(g.phrases[name[1:]]) + ")" })
}

// element is a word, a symbol, or a choice between sequences of elements.
type element struct {
	word, symbol string
	options      [][]element
}

// optionsOf reads alternatives up to a closing bracket.
func optionsOf(pieces *[]string) [][]element {
	options := [][]element{nil}
	for len(*pieces) > 0 {
		piece := (*pieces)[0]
		*pieces = (*pieces)[1:]
		next := element{word: wordOf(strings.NewReplacer("OPEN", "(", "CLOSE", ")").Replace(piece))}
		switch name := symbolName.FindStringSubmatch(piece); {
		case piece == ")" || piece == "]":
			return options
		case piece == "|":
			options = append(options, nil)
			continue
		case piece == "(":
			next = element{options: optionsOf(pieces)}
		case piece == "[":
			next = element{options: append(optionsOf(pieces), nil)}
		case name != nil:
			next = element{symbol: name[1]}
		}
		options[len(options)-1] = append(options[len(options)-1], next)
	}
	return options
}

// mostSteps bounds the work on one sentence. Real ones take a few thousand.
const mostSteps = 2_000_000

// parser finds every reading of one sentence, so that one with two meanings is noticed.
type parser struct {
	*vocabulary
	grammar  *grammar
	sentence string
	tokens   []token
	known    map[place][]reading
	steps    int
}

type place struct {
	symbol string
	at     int
}

func (p *parser) read(symbol string, at int) []reading {
	readings, found := p.known[place{symbol, at}]
	if !found && at < len(p.tokens) {
		for _, find := range p.grammar.productions[symbol] {
			readings = append(readings, find(p, at)...)
		}
		if sieve := p.grammar.sieves[symbol]; sieve != nil {
			readings = sieve(p, readings)
		}
		p.known[place{symbol, at}] = readings
	}
	return readings
}

// walk calls done for every way in which the elements match from a token on.
func (p *parser) walk(elements []element, at int, m match, done func(int, match)) {
	if p.steps++; p.steps > mostSteps {
		return
	}
	if len(elements) == 0 {
		done(at, m)
		return
	}
	first, rest := elements[0], elements[1:]
	for _, option := range first.options {
		p.walk(option, at, m, func(at int, m match) { p.walk(rest, at, m, done) })
	}
	if first.symbol != "" {
		for _, r := range p.read(first.symbol, at) {
			p.walk(rest, r.end, match{append(slices.Clip(m.symbols), first.symbol), append(slices.Clip(m.meanings), r.meaning), m.words}, done)
		}
	} else if first.word != "" && p.wordAt(at) == first.word {
		m.words = append(slices.Clip(m.words), first.word)
		p.walk(rest, at+1, m, done)
	}
}

func (p *parser) wordAt(at int) string {
	if at >= len(p.tokens) {
		return ""
	}
	return p.tokens[at].word
}

// written returns tokens as the sentence has them.
func (p *parser) written(from, to int) string {
	return p.sentence[p.tokens[from].from:p.tokens[to-1].to]
}
