package schema

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

const maxTypeBytes = 256 << 10

var (
	typeToken = regexp.MustCompile("(?i:double\\s+precision\\b|character\\s+varying\\b)|[\\pL\\pN_]+|`(?:[^`]|``)*`|\"(?:[^\"]|\"\")*\"|\\S")
	synonyms  = map[string]Kind{
		"bool": Boolean, "int": Integer, "long": Bigint, "float": Real, "double precision": Double, "numeric": Decimal, "string": Varchar,
		"text": Varchar, "character varying": Varchar, "binary": Varbinary, "struct": Row, "inet": IPAddress,
	}
	closers = map[string]string{"<": ">", "(": ")"}
)

// ParseType reads a type such as varchar(40) or map<varchar, array<integer>>. It also takes the
// spellings of Presto and Hive, in any letter case.
func ParseType(text string) (Type, error) {
	if len(text) > maxTypeBytes {
		return Type{}, invalid("a type may be written in at most %d KiB", maxTypeBytes>>10)
	}
	p := typeParser{tokens: typeToken.FindAllString(text, -1)}
	t := p.parseType(0)
	if len(p.tokens) > 0 {
		p.fail("%q cannot follow the type %s", p.tokens[0], t)
	}
	if p.err != nil {
		return Type{}, p.err
	}
	return t, t.check()
}

// typeParser keeps its first error, and has no tokens after it.
type typeParser struct {
	tokens []string
	err    error
}

func (p *typeParser) fail(format string, args ...any) {
	p.err, p.tokens = cmp.Or(p.err, invalid(format, args...)), nil
}

func (p *typeParser) peek() string {
	if len(p.tokens) == 0 {
		return ""
	}
	return p.tokens[0]
}

func (p *typeParser) take() string {
	token := p.peek()
	p.tokens = p.tokens[min(1, len(p.tokens)):]
	return token
}

func (p *typeParser) accept(token string) bool { return p.peek() == token && p.take() != "" }

func (p *typeParser) parseType(depth int) (t Type) {
	word := strings.Join(strings.Fields(strings.ToLower(p.take())), " ")
	t.Kind = cmp.Or(synonyms[word], Kind(word))
	if word != "" && !slices.Contains(Kinds, t.Kind) {
		names := lists.Map(Kinds, func(k Kind) string { return string(k) })
		p.fail("%q is not a type: write %s", word, cmp.Or(sqlexpr.Nearest(word, names), "one of "+strings.Join(names, ", ")))
	} else if depth > MaxNesting {
		p.fail("types may nest at most %d deep", MaxNesting)
	}
	if closer := closers[p.peek()]; closer != "" {
		p.take()
		p.parseArguments(&t, depth+1)
		if !p.accept(closer) {
			p.fail("write the type as in %s", example(t.Kind))
		}
	}
	return t
}

func (p *typeParser) parseArguments(t *Type, depth int) {
	switch t.Kind {
	case Decimal:
		t.Size = p.parseNumber()
		if p.accept(",") {
			t.Scale = p.parseNumber()
		}
	case Varchar, Char, Varbinary:
		if t.Size = p.parseNumber(); t.Size == 0 {
			p.fail("a length is 1 or more")
		}
	case Array:
		t.Element = new(p.parseType(depth))
	case Map:
		t.Key = new(p.parseType(depth))
		if p.accept(",") {
			t.Element = new(p.parseType(depth))
		}
	case Row:
		for more := true; more; more = p.accept(",") {
			name := unquoted(p.take())
			p.accept(":")
			t.Fields = append(t.Fields, Field{name, p.parseType(depth)})
		}
	}
}

func (p *typeParser) parseNumber() int {
	token := p.take()
	n, err := strconv.ParseInt(token, 10, 32)
	if err != nil {
		p.fail("a size is a whole number, not %q", token)
	}
	return int(n)
}

func unquoted(token string) string {
	if len(token) < 2 || token[0] != '`' && token[0] != '"' {
		return token
	}
	quote := token[:1]
	return strings.ReplaceAll(token[1:len(token)-1], quote+quote, quote)
}
