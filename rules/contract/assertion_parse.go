package contract

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"dqstudio/rules"
)

// maxAssertion bounds an assertion's text, and so its nesting.
const maxAssertion = 4000

var (
	assertionToken = regexp.MustCompile(`(?s)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|(?:\d[\d_]*\.?[\d_]*|\.\d+)(?:[eE][-+]?\d+)?|\w+|[=!<>]=|\S`)
	escaped        = regexp.MustCompile(`\\([\\'"])`)
	constants      = map[string]operand{"result": {}, "None": rules.Null(), "True": rules.Bool(true), "False": rules.Bool(false)}
)

// ParseAssertion reads the part of Python that a condition on one value needs: result, numbers,
// strings, None, True, False, chained comparisons, is, in, and, or, not and brackets.
func ParseAssertion(text string) (Assertion, error) {
	if len(text) > maxAssertion {
		return Assertion{}, fmt.Errorf("it is longer than %d characters", maxAssertion)
	}
	p := assertionParser{tokens: assertionToken.FindAllString(text, -1)}
	assertion := p.disjunction()
	if len(p.tokens) > 0 {
		p.fail("the end")
	} else if p.err == nil && !p.sawResult {
		p.err = fmt.Errorf("it says nothing about result")
	}
	return assertion, p.err
}

type assertionParser struct {
	tokens    []string
	sawResult bool
	err       error
}

func (p *assertionParser) peek(ahead int) string {
	if ahead < len(p.tokens) {
		return p.tokens[ahead]
	}
	return ""
}

func (p *assertionParser) accept(words ...string) bool {
	for i, word := range words {
		if p.peek(i) != word {
			return false
		}
	}
	p.tokens = p.tokens[len(words):]
	return true
}

func (p *assertionParser) fail(expected string) {
	if p.err == nil {
		p.err = fmt.Errorf("expected %s, but found %s", expected, cmp.Or(p.peek(0), "the end"))
	}
	p.tokens = nil
}

func (p *assertionParser) disjunction() Assertion {
	return p.series("or", func() Assertion { return p.series("and", p.negation) })
}

func (p *assertionParser) series(word string, part func() Assertion) Assertion {
	parts := []Assertion{part()}
	for p.accept(word) {
		parts = append(parts, part())
	}
	return joined(word, parts)
}

func (p *assertionParser) negation() Assertion {
	if p.accept("not") {
		return p.negation().Not()
	}
	if p.peek(2) != ")" && p.accept("(") {
		inner := p.disjunction()
		if !p.accept(")") {
			p.fail("a closing bracket")
		}
		return inner
	}
	return p.comparisons()
}

func (p *assertionParser) comparisons() Assertion {
	var parts []Assertion
	for left := p.operand(); ; {
		op := p.peek(0)
		switch {
		case p.accept("in"):
			return joined("and", append(parts, p.membership(left)))
		case p.accept("not", "in"):
			return joined("and", append(parts, p.membership(left).Not()))
		case p.accept("is", "not"):
			op = "!="
		case p.accept("is"):
			op = "=="
		case opposites[op] != "":
			p.accept(op)
		case len(parts) == 0: // A value alone is true unless it is 0.
			return Assertion{op: "!=", values: [2]operand{left, rules.Int(0)}}
		default:
			return joined("and", parts)
		}
		right := p.operand()
		parts, left = append(parts, Assertion{op: op, values: [2]operand{left, right}}), right
	}
}

func (p *assertionParser) membership(subject operand) Assertion {
	closing := map[string]string{"(": ")", "[": "]", "{": "}"}[p.peek(0)]
	if closing == "" {
		p.fail("a list in brackets")
	}
	p.tokens = p.tokens[min(1, len(p.tokens)):]
	var parts []Assertion
	for more := true; more; more = p.accept(",") && p.peek(0) != closing {
		parts = append(parts, Assertion{op: "==", values: [2]operand{subject, p.operand()}})
	}
	if p.err == nil && !p.accept(closing) {
		p.fail("a closing bracket")
	}
	return joined("or", parts)
}

func (p *assertionParser) operand() operand {
	if p.accept("(") {
		inner := p.operand()
		if !p.accept(")") {
			p.fail("a closing bracket")
		}
		return inner
	}
	sign := ""
	if p.accept("-") {
		sign = "-"
	} else {
		p.accept("+")
	}
	token := p.peek(0)
	value, isConstant := constants[token]
	digits := sign + strings.ReplaceAll(token, "_", "")
	switch _, isNumber := number(digits); {
	case isNumber:
		value = numberValue(digits)
	case sign == "" && len(token) > 1 && (token[0] == '\'' || token[0] == '"'):
		value = rules.Text(escaped.ReplaceAllString(token[1:len(token)-1], "$1"))
	case sign != "" || !isConstant:
		p.fail("result, a number, a string, None, True or False")
		return value
	}
	p.sawResult = p.sawResult || token == "result"
	p.accept(token)
	return value
}
