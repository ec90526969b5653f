package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"dqstudio/rules"
)

// Sentence is the rule in plain words. It has something to say of any rule, even an invalid one.
func Sentence(r rules.Rule) rules.Sentence {
	checks := Expand(r)
	sentence := checks[0].statement()
	if len(checks) > 1 {
		var others []rules.Sentence
		for _, item := range r.ForEachColumn().Items[1:] {
			others = append(others, describeValue(KindColumn, item))
		}
		sentence = slices.Concat(sentence, words("; likewise "), listed(others, " and "))
	}
	if r.Filter() == "" {
		return sentence
	}
	filter := describeValue(KindCondition, rules.Text(r.Filter()))
	if r.Function() == "sql_expression" && !strings.HasPrefix(sentence.String(), "if ") {
		return ifThen(filter, sentence)
	}
	return slices.Concat(sentence, words(", where "), filter)
}

// statement is the sentence without the filter.
func (c Check) statement() rules.Sentence {
	if c.Func == nil {
		subject := words("the table")
		if column := c.Rule.Argument("column"); column.IsSet() {
			subject = describeValue(KindColumn, column)
		}
		return slices.Concat(subject, words(" passes the check "), code(cmp.Or(c.Rule.Function(), "…")))
	}
	a := arguments(c)
	template := a.wording().says
	for _, p := range c.Func.Params {
		if a.has(p.Name) && !a.value(p.Name).Equal(p.Default) {
			template += p.clause
		}
	}
	var sentence rules.Sentence
	for text, hole := range pieces(template) {
		if text != "" {
			sentence = append(sentence, words(text)...)
		}
		if hole != "" {
			sentence = append(sentence, a.term(hole)...)
		}
	}
	return sentence
}

// term puts an argument into words. A few terms stand for several arguments together.
func (a arguments) term(name string) rules.Sentence {
	switch name {
	case "reference":
		return a.term(cmp.Or(a.reference(), refTable.Name))
	case "measure":
		return a.measureTerm()
	case "expectation":
		if !a.has("expected_schema") {
			return slices.Concat(words("of "), a.term("reference"))
		}
		return a.term("expected_schema")
	}
	p, _ := a.Func.Param(name)
	if !a.has(name) {
		return words("…")
	}
	if p.unit > 0 && a.value(name).Kind == rules.IntValue {
		return phrase(rules.LiteralText, describeSpan(a.integer(name), p.unit))
	}
	var items []rules.Sentence
	for _, item := range p.items(a.value(name)) {
		items = append(items, describeValue(p.Kind.itemKind(), item))
	}
	if p.Kind == KindLimits {
		return listed(items, ", ")
	}
	return listed(items, " and ")
}

// describeSpan uses the largest unit that gives a whole number: 10080 minutes are 7 days.
func describeSpan(n int64, unit time.Duration) (text string) {
	for _, larger := range []struct {
		name string
		size time.Duration
	}{{"second", time.Second}, {"minute", time.Minute}, {"hour", time.Hour}, {"day", day}} {
		if per := int64(larger.size / unit); per == 1 || per > 1 && n != 0 && n%per == 0 {
			text = fmt.Sprint(n/per, " ", larger.name)
			if n != per {
				text += "s"
			}
		}
	}
	return text
}

func describeValue(kind ParamKind, v rules.Value) rules.Sentence {
	switch {
	case kind == KindColumn && v.Kind == rules.ListValue:
		return phrase(rules.ColumnName, "("+strings.Join(v.Strings(), ", ")+")")
	case kind == KindTable:
		return phrase(rules.ColumnName, v.String())
	case kind == KindRegex:
		return phrase(rules.CodeText, v.String())
	case kind == KindQuery || kind == KindSchema:
		return code(v.String())
	case !kind.isExpression() || v.Kind == rules.FloatValue:
		return phrase(rules.LiteralText, v.String())
	}
	parsed, err := parseLeniently(kind, v)
	switch {
	case err != nil:
		return code(v.String())
	case kind == KindCondition:
		return describeCondition(parsed)
	}
	return describeOperand(parsed)
}

// listed joins items with commas, and the last of them with its own word.
func listed(items []rules.Sentence, last string) rules.Sentence {
	const shown = 10
	if len(items) > shown+1 {
		items, last = append(items[:shown:shown], words(fmt.Sprintf("%d more", len(items)-shown))), " and "
	}
	var sentence rules.Sentence
	for i, item := range items {
		if i > 0 && i == len(items)-1 {
			sentence = append(sentence, words(last)...)
		} else if i > 0 {
			sentence = append(sentence, words(", ")...)
		}
		sentence = append(sentence, item...)
	}
	return sentence
}

func ifThen(condition, consequence rules.Sentence) rules.Sentence {
	return slices.Concat(words("if "), condition, words(", then "), consequence)
}

func phrase(role rules.PhraseRole, text string) rules.Sentence {
	return rules.Sentence{{Text: text, Role: role}}
}

func words(text string) rules.Sentence { return phrase(rules.Words, text) }

// code sets SQL on one line, and cuts it where it would swamp the sentence.
func code(text string) rules.Sentence {
	const longest = 160
	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) > longest {
		line = append(line[:longest], '…')
	}
	return phrase(rules.CodeText, string(line))
}
