package javaregex

import (
	"fmt"
	"regexp/syntax"
	"strings"
	"unicode"
)

// Use is what is asked of a pattern. The less it is, the more patterns can be translated.
type Use int

// The uses of a pattern.
const (
	// Test asks only whether there is a match.
	Test Use = iota
	// First asks for the first match and its groups.
	First
	// All asks for every match.
	All
)

type flavor int

const (
	re2 flavor = iota
	postgres
	backtracking
)

type writer struct {
	strings.Builder
	flavor flavor
	use    Use
	// splitsCRLF is set if the pattern can stop between \r and \n, where Java sees no end of line.
	splitsCRLF bool
	// unsure are the characters of a text on which the output may differ from Java.
	unsure runeSet
	// obstacle is what could not be written.
	obstacle string
}

func (p *Pattern) write(flavor flavor, use Use) *writer {
	w := &writer{flavor: flavor, use: use}
	w.splitsCRLF = p.MatchesEmpty() && !p.root.has(textStart) ||
		p.root.count(func(n *node) bool { return n.kind == character && n.set.meets(setOf("\r")) }) > 0
	w.node(p.root, use == Test)
	if flavor != backtracking && p.root.has(atomic) && !p.neverBacktracks() {
		w.obstacle = "a possessive quantifier or an atomic group"
	}
	return w
}

// RE2 writes the pattern for RE2, if it can serve. Texts that match except, unless that is "", have
// to be left to Regexp2.
func (p *Pattern) RE2(use Use) (pattern, except string, ok bool) {
	w := p.write(re2, use)
	emptyLoops := p.root.count(func(n *node) bool { return n.kind == repeat && n.inside[0].matchesEmpty() })
	if w.obstacle != "" || p.MatchesEmpty() && (use == All || p.root.has(lineStart)) || use != Test && emptyLoops > 0 {
		return "", "", false
	}
	// RE2 also limits the counts of repeats and the size of its program.
	const maxProgram = 40_000
	parsed, err := syntax.Parse(w.String(), syntax.Perl)
	if err != nil {
		return "", "", false
	}
	if program, err := syntax.Compile(parsed.Simplify()); err != nil || programSize(program) > maxProgram {
		return "", "", false
	}
	if len(w.unsure) > 0 {
		except = w.class(w.unsure)
	}
	return w.String(), except, true
}

func programSize(program *syntax.Prog) (size int) {
	for _, instruction := range program.Inst {
		size += 1 + len(instruction.Rune)
	}
	return size
}

// Postgres writes the pattern as an advanced regular expression. If needsUnicode is set, it must run
// under a collation that knows every letter.
func (p *Pattern) Postgres(use Use) (pattern string, needsUnicode bool, err error) {
	w := p.write(postgres, use)
	switch {
	case p.root.count(func(n *node) bool { return n.kind == lookaround && n.has(backReference, capture) }) > 0 && (use != Test || p.root.has(backReference)):
		w.obstacle = "a group or a back-reference inside a look-around"
	case p.root.has(backReference) && (strings.Contains(w.String(), "(?i:") || p.root.count(func(n *node) bool { return n.kind == repeat && n.has(capture) }) > 0):
		w.obstacle = "a back-reference that ignores case or refers into a repeat"
	case use != Test && !p.firstIsLongest():
		w.obstacle = "taking text out with a pattern that can match in several ways"
	}
	if w.obstacle != "" {
		return "", false, fmt.Errorf("%s %w", w.obstacle, ErrUnsupported)
	}
	return w.String(), p.root.has(wordBoundary, notWordBoundary), nil
}

// Regexp2 writes the pattern for github.com/dlclark/regexp2, which can run any.
func (p *Pattern) Regexp2() string { return p.write(backtracking, All).String() }

func (w *writer) pick(forRE2, forPostgres, forRegexp2 string) string {
	return [...]string{forRE2, forPostgres, forRegexp2}[w.flavor]
}

// node writes n. If last is set, nothing comes after it and nobody asks where the match ends.
func (w *writer) node(n *node, last bool) {
	switch n.kind {
	case character:
		w.WriteString(w.class(n.set))
	case sequence:
		for i, child := range n.inside {
			w.node(child, last && i == len(n.inside)-1)
		}
	case choice:
		w.WriteString("(?:")
		for i, option := range n.inside {
			if i > 0 {
				w.WriteByte('|')
			}
			w.node(option, last)
		}
		w.WriteByte(')')
	case capture:
		w.group("(", n.inside[0], last)
	case atomic:
		w.group(w.pick("(?:", "(?:", "(?>"), n.inside[0], false)
	case repeat:
		w.repeat(n)
	case lookaround:
		w.needBacktracking()
		w.group(n.text, n.inside[0], false)
	case backReference:
		w.needBacktracking()
		w.WriteString(n.text)
	default:
		w.WriteString(w.assertion(n, last))
	}
}

func (w *writer) needBacktracking() {
	if w.flavor == re2 {
		w.obstacle = "backtracking"
	}
}

func (w *writer) group(opening string, inside *node, last bool) {
	w.WriteString(opening)
	w.node(inside, last)
	w.WriteByte(')')
}

func (w *writer) repeat(n *node) {
	const postgresMost = 255
	body, least, most := n.inside[0], n.least, n.most
	if w.flavor == postgres && max(least, most) > postgresMost {
		if body.kind != character || max(least, most) > 8*postgresMost {
			w.obstacle = "a repeat count this large"
			return
		}
		for max(least, most) > postgresMost {
			fmt.Fprintf(w, "%s{%d,%d}", w.class(body.set), min(least, postgresMost), postgresMost)
			least, most = max(least-postgresMost, 0), max(most-postgresMost, unbounded)
		}
	}
	if body.kind == character || body.kind == capture || body.kind == choice {
		w.node(body, false)
	} else {
		w.group("(?:", body, false)
	}
	switch {
	case most == unbounded && least < 2:
		w.WriteByte("*+"[least])
	case most == unbounded:
		fmt.Fprintf(w, "{%d,}", least)
	case least == 0 && most == 1:
		w.WriteByte('?')
	case least == most:
		fmt.Fprintf(w, "{%d}", least)
	default:
		fmt.Fprintf(w, "{%d,%d}", least, most)
	}
	if n.lazy && w.flavor != postgres {
		w.WriteByte('?')
	}
}

func (w *writer) assertion(n *node, last bool) string {
	start, end := w.pick("^", "^", `\A`), w.pick("$", "$", `\z`)
	terminator, pair, notInPair := w.class(n.set), `\r\n|`, `(?!(?<=\r)\n)`
	if len(n.set) == 1 {
		pair, notInPair = "", ""
	}
	switch {
	case n.kind == textStart:
		return start
	case n.kind == textEnd:
		return end
	case n.kind == wordBoundary || n.kind == notWordBoundary:
		return w.boundary(n.kind == wordBoundary)
	case n.kind == finalLineEnd && last && !w.splitsCRLF:
		return "(?:" + pair + terminator + ")?" + end
	case w.flavor == re2:
		// In a text of one line, every kind of anchor is the text's start or end.
		w.unsure = union(w.unsure, n.set)
		if n.kind == lineStart {
			return start
		}
		return end
	case n.kind == finalLineEnd:
		return "(?=(?:" + pair + terminator + ")?" + end + ")" + notInPair
	case n.kind == lineEnd:
		return "(?=" + terminator + "|" + end + ")" + notInPair
	default:
		return "(?:" + start + "|(?<=" + terminator + "))(?!" + end + ")" + notInPair
	}
}

// boundary follows Java 17, for which letters, digits and accents of any script make words.
func (w *writer) boundary(wanted bool) string {
	word := w.pick("", `[[:alnum:]_\u0300-\u036f]`, `[\p{L}\p{Nd}\p{Mn}_]`)
	w.unsure = union(w.unsure, setOf("\x00-\x7f").negated())
	afterWord, afterOther, native := "(?=", "(?!", `\B`
	if wanted {
		afterWord, afterOther, native = afterOther, afterWord, `\b`
	}
	spelled := "(?:(?<=" + word + ")" + afterWord + word + ")|(?<!" + word + ")" + afterOther + word + "))"
	return w.pick(native, spelled, spelled)
}

func (w *writer) class(set runeSet) string {
	if len(set) == 1 && set[0].low == set[0].high {
		return w.character(set[0].low)
	}
	opening := "["
	if opposite := set.negated(); len(set) == 0 || len(opposite) > 0 && set[len(set)-1].high == unicode.MaxRune {
		opening, set = "[^", opposite
	}
	var members strings.Builder
	for _, r := range set {
		members.WriteString(w.character(r.low))
		if r.high > r.low {
			members.WriteString("-" + w.character(r.high))
		}
	}
	return opening + members.String() + "]"
}

func (w *writer) character(r rune) string {
	switch {
	case r == '\n':
		return `\n`
	case r == '\r':
		return `\r`
	case strings.ContainsRune(`\.+*?()|[]{}^$-`, r):
		return `\` + string(r)
	case unicode.IsPrint(r):
		return string(r)
	default:
		return fmt.Sprintf(w.pick(`\x{%x}`, `\U%08x`, `\x{%x}`), r)
	}
}
