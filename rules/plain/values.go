package plain

import (
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// valueList is values as they were written, before it is known what column they are for.
type valueList struct {
	items []listItem
	// joiner is "or", "and", or "" if there were only commas.
	joiner string
}

type listItem struct {
	text   string
	quoted bool
	words  []token
	// isColumn says that the words could name a column.
	isColumn bool
}

var (
	// structural words give a sentence its shape, so they are in a value only if the column has it.
	structural = wordSet(`a the and or nor but not no never if when where unless then than except else otherwise be must should shall can may have do will
		of in on at to for from with without by as per within between it they this that any all each every either neither one both only also always same
		more less least most before after above below over under equal like null empty blank missing present required optional mandatory unique
		positive negative valid invalid set filled populated provided duplicate duplicated distinct uppercase lowercase numeric today now future past`)
	// vague words describe values, and are not taken for one.
	vague = wordSet(`correct right wrong good bad ok okay fine sensible reasonable realistic plausible accurate consistent proper appropriate acceptable legit
		legitimate real fake weird odd strange unusual normal similar whatever anything something nothing etc so such else garbage junk gibberish nonsense rubbish
		meaningful recent old stale outdated fresh long short high low large small big changed updated modified edited repeated used known allowed
		misspelled truncated ambiguous incorrect inconsistent offensive unexpected unrecognised unrecognized different suspicious important european foreign`)
	openEnded       = wordSet("etc similar whatever anything something so such else")
	verbs           = wordSet("be must should")
	neverValues     = wordSet("null empty blank whitespace not and")
	severalHundreds = regexp.MustCompile(`^\d{3}(,[1-9]\d\d)+$`)
	shortCode       = regexp.MustCompile(`^[A-Z]{1,3}$`)
	capitalised     = regexp.MustCompile(`^[\p{Lu}\d]`)
	truthWords      = map[string]bool{"true": true, "yes": true, "y": true, "1": true, "false": false, "no": false, "n": false, "0": false}
)

// spelling returns a value as a column has it, whatever its case and its gaps.
func (v *vocabulary) spelling(column, text string) (string, bool) {
	top := v.profiles[column].Top
	i := slices.IndexFunc(top, func(f rules.Frequency) bool { return f.Value == text })
	loose := slices.IndexFunc(top, func(f rules.Frequency) bool { return strings.EqualFold(gaps.Replace(f.Value), gaps.Replace(text)) })
	if i < 0 || loose < i && top[loose].Rows > 10*top[i].Rows { // what was typed may be in the data only as a slip
		i = loose
	}
	if i < 0 {
		return text, false
	}
	return top[i].Value, true
}

func (v *vocabulary) isValue(text string) bool {
	return slices.ContainsFunc(v.Profile.Columns, func(c rules.ColumnProfile) bool {
		_, known := v.spelling(c.Name, text)
		return known
	})
}

var gaps = strings.NewReplacer("_", " ", "-", " ")

// among is the test that a value is in a list. An announced list follows words such as "one of".
func among(list valueList, announced bool) test {
	t := test{sort: bareValue, apply: func(s *scene, subject operand) (claim, error) {
		if list.joiner == "and" && !announced {
			return claim{}, errNoMeaning
		}
		values, err := list.valuesFor(s, subject, announced)
		if err != nil {
			return claim{}, err
		} else if len(values) == 1 {
			return plainComparison(subject, sqlexpr.OpEqual, values[0]), nil
		}
		written := rules.List(lists.Map(values, limitValue)...)
		return claim{
			sqlexpr.In(subject.sql, values...),
			checkOn(subject, "is_in_list", argument("allowed", written)), checkOn(subject, "is_not_in_list", argument("forbidden", written)),
		}, nil
	}}
	if announced {
		t.sort = 0
	}
	if len(list.items) > 1 {
		t.sort |= limiting
	}
	return t
}

func (l valueList) valuesFor(s *scene, subject operand, announced bool) (values []sqlexpr.Expr, err error) {
	if subject.family == rules.FamilyText {
		texts, err := l.textsFor(s, subject.column, announced)
		return lists.Map(texts, sqlexpr.String), err
	}
	for _, item := range l.items {
		truth, isTruth := truthWords[strings.ToLower(item.text)]
		number := scanNumber(&parser{tokens: []token{{text: item.text, word: wordOf(item.text)}}}, 0)
		date, isDate := dateOf(item.text)
		switch {
		case subject.family == rules.FamilyBoolean && isTruth:
			values = append(values, sqlexpr.Bool(truth))
		case subject.family == rules.FamilyNumber && len(number) > 0 && number[0].meaning.(operand).unit == "":
			if len(l.items) == 1 && (announced && strings.Contains(item.text, ",") || severalHundreds.MatchString(item.text)) || !announced && len(l.items) == 2 && l.joiner == "" {
				return nil, refusal("A comma between digits could be part of one number. Write “1 or 5” for two, and 1.5 for one.")
			}
			values = append(values, number[0].meaning.(operand).sql)
		case subject.kind == rules.TypeDate && isDate && date.fault == nil && len(l.items) > 1 && date.until.Sub(date.from).Hours() == 24:
			values = append(values, date.sql)
		default:
			return nil, errNoMeaning
		}
	}
	return values, nil
}

// textsFor takes a word without quotes for a value only where the column's own values, or the words
// around it, leave no doubt that it is one.
func (l valueList) textsFor(s *scene, column string, announced bool) (texts []string, err error) {
	var unknown []listItem
	known, data := 0, s.profiles[column]
	for i, item := range l.items {
		text, found := s.spelling(column, item.text)
		switch {
		case item.quoted:
			if found && text != item.text {
				s.note("The data spells “" + item.text + "” as “" + text + "”.")
			}
			text, known = item.text, known+1
		case len(item.words) == 1 && neverValues[item.words[0].word]:
			return nil, errNoMeaning
		case found:
			known++
		case announced && len(item.words) == 1 && vague[item.words[0].word] && !openEnded[item.words[0].word]:
			unknown = append(unknown, item)
		case !item.couldBeValue(s, column, i == len(l.items)-1, announced || len(l.items) > 2):
			return nil, errNoMeaning
		default:
			unknown = append(unknown, item)
		}
		texts = append(texts, text)
	}
	if len(unknown) == 0 {
		return texts, nil
	}
	isCategory := data.Present == 0 || data.Distinct <= int64(len(data.Top)) && (data.Singles*2 <= data.Distinct || data.Distinct <= 12)
	isCode := !slices.ContainsFunc(unknown, func(item listItem) bool { return !capitalised.MatchString(item.text) })
	isList := s.excluding && isCode || len(l.items) > 2 || len(l.items) == 2 && l.joiner != "" && (known > 0 || isCode)
	// To demand a value that no row has would fail them all. To forbid one, or to ask about it, is usual.
	isPlausible := (isCategory || isCode) && (s.supposing || s.excluding || data.Present == 0 && isCode)
	if !announced && !isList && (len(l.items) > 1 && l.joiner == "" || !isPlausible) {
		return nil, refusal("“%s” is not a check that is known here, nor a value that %s has. If it is a value, put it in quotes.", unknown[0].text, column)
	}
	if words := strings.Join(lists.Map(unknown, func(item listItem) string { return item.text }), "” or “"); data.Present > 0 {
		s.note("No row was seen with the value “" + words + "” in " + column + ".")
	}
	return texts, nil
}

// couldBeValue judges words that the column does not have. Several of them at the end of a list
// could be a value and then something else, as in "open or closed eventually".
func (item listItem) couldBeValue(s *scene, column string, last, inList bool) bool {
	if len(item.words) == 1 && shortCode.MatchString(item.text) {
		return true
	}
	if item.isColumn && !inList {
		return false
	}
	for _, t := range item.words {
		_, known := s.spelling(column, t.text)
		isScale := inList && slices.Contains([]string{"high", "low", "large", "small", "good", "bad", "long", "short"}, t.word)
		isAdverb := last && len(t.word) > 8 && strings.HasSuffix(t.word, "ly") && t.word != "quarterly"
		standsAlone := known || numberText.MatchString(t.text) || slices.Contains(numberWords, t.word) || last && !capitalised.MatchString(t.text)
		if structural[t.word] || vague[t.word] && !isScale || isAdverb || len(item.words) > 1 && standsAlone {
			return false
		}
	}
	return true
}
