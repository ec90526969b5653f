package contract

import (
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/contract/native"
	"dqstudio/rules/lists"
)

func words(text string) rules.Sentence  { return rules.Sentence{{Text: text}} }
func code(text string) rules.Sentence   { return rules.Sentence{{Text: text, Role: rules.CodeText}} }
func value(text string) rules.Sentence  { return rules.Sentence{{Text: text, Role: rules.LiteralText}} }
func column(text string) rules.Sentence { return rules.Sentence{{Text: text, Role: rules.ColumnName}} }

// Sentence is the clause in plain words.
func (c Clause) Sentence() rules.Sentence {
	sentence := c.says()
	if c.Filter != "" {
		filter := check.Sentence(rules.NewRule("sql_expression", argument("expression", rules.Text(c.Filter))))
		sentence = slices.Concat(sentence, words(", where "), filter)
	}
	if _, counted := c.Measure(); c.Limit == nil || counted {
		return sentence
	}
	if _, isQuery := c.Promise.(Query); isQuery {
		return sentence
	} else if c.Limit.Percent {
		return slices.Concat(sentence, words("; the share of rows that break this "+c.Limit.Words("%")))
	}
	return slices.Concat(sentence, words("; the number of rows that break this "+c.Limit.Words("")))
}

func (c Clause) says() rules.Sentence {
	subject := column(c.On.String())
	switch promise := c.Promise.(type) {
	case Shape:
		return promise.says()
	case Note:
		return c.labelled(words(promise.Text))
	case Unsupported:
		return c.labelled(code(promise.Text))
	case All:
		parts := c.halves()
		return slices.Concat(parts[0].says(), words(", and "), parts[1].says())
	case Present:
		return append(subject, words(" is present")...)
	case Range:
		return promise.says(subject)
	case Query:
		return slices.Concat(words("the result of "), code(native.OneLine(promise.SQL)), words(" "+promise.Words("")))
	case Age:
		end := either(promise.Oldest, "the oldest ", "the newest ")
		return slices.Concat(words(end), subject, words(" is less than "), value(DurationWords(promise.Under)), words(" old"))
	case Condition:
		if promise.Words != "" {
			return append(subject, words(" "+promise.Words)...)
		}
	case Unique:
		if measure, counted := c.Measure(); counted {
			return slices.Concat(words(measure.Words+" of "), column(strings.Join(lists.Map(promise.Columns, Path.String), ", ")), words(" "+measure.Assertion.Words("")))
		}
	}
	if measure, ok := c.Measure(); ok {
		return words(measure.Words + " " + measure.Assertion.Words(""))
	}
	if c.On.InList() {
		c.On = Path{c.On.String()}
	}
	rule, _ := c.check(rules.Table{})
	return check.Sentence(rule)
}

// labelled puts the column and the key before what a clause quotes from its document.
func (c Clause) labelled(text rules.Sentence) rules.Sentence {
	if c.Origin != About {
		text = append(words(c.Origin+": "), text...)
	}
	if len(c.On) == 0 {
		return text
	}
	return slices.Concat(column(c.On.String()), words(", "), text)
}

func (s Shape) says() rules.Sentence {
	if first := s.Columns[0]; s.TypesOnly {
		return slices.Concat(column(first.Name), words(" has the type "), value(first.Type.String()))
	} else if len(s.Columns) == 1 && !first.Type.IsSet() {
		return append(column(first.Name), words(" exists")...)
	}
	count := "its " + strconv.Itoa(len(s.Columns)) + " columns, with their types"
	if len(s.Columns) == 1 {
		count = "its one column, with its type"
	}
	return words("the table has " + count + either(s.Closed, ", and no others", ""))
}

func (r Range) says(subject rules.Sentence) rules.Sentence {
	if r.Of != OfValue {
		subject = append(words("the "+string(r.Of)+" of "), subject...)
	}
	low, high := value(r.Min.Value.Text), value(r.Max.Value.Text)
	from := append(words(either(r.Min.Strict, "over ", "at least ")), low...)
	to := append(words(either(r.Max.Strict, "under ", "at most ")), high...)
	switch subject = append(subject, words(" is ")...); {
	case !r.Max.IsSet():
		return append(subject, from...)
	case !r.Min.IsSet():
		return append(subject, to...)
	case r.Min.Strict || r.Max.Strict:
		return slices.Concat(subject, from, words(" and "), to)
	case r.Min.Value.Equal(r.Max.Value):
		return append(subject, low...)
	}
	return slices.Concat(subject, words("between "), low, words(" and "), high)
}
