package check

import (
	"cmp"
	"iter"
	"regexp"
	"strings"

	"dqstudio/rules"
)

// Name is the rule's name as written, else DQX's default: for for_each_column, that of the first.
func Name(r rules.Rule) string {
	if r.Name() != "" {
		return r.Name()
	}
	if items := r.ForEachColumn().Items; len(items) > 1 {
		r = r.WithCheckKey("for_each_column", rules.List(items[0]))
	}
	return Expand(r)[0].Name()
}

// Name is the check's name in results.
func (c Check) Name() string {
	switch a := arguments(c); {
	case c.Rule.Name() != "":
		return c.Rule.Name()
	case c.Func == nil:
		// Only the function's own code knows its default name.
		return cmp.Or(strings.TrimLeft(normalName(c.Rule.Argument("column").Text+" "+c.Rule.Function()), "_"), "rule")
	case a.has("name"):
		return keptName(a.text("name"))
	case c.Func.name != nil:
		return c.Func.name(a)
	default:
		return a.fill(a.wording().named)
	}
}

// fill completes the template of a default name.
func (a arguments) fill(template string) string {
	var name strings.Builder
	for words, hole := range pieces(template) {
		name.WriteString(words + columnName(a.text(hole)))
	}
	return name.String()
}

// pieces yields each run of a template's words, with the name in the braces after it or "".
func pieces(template string) iter.Seq2[string, string] {
	return func(yield func(words, hole string) bool) {
		for template != "" {
			var words, hole string
			words, template, _ = strings.Cut(template, "{")
			hole, template, _ = strings.Cut(template, "}")
			if !yield(words, hole) {
				return
			}
		}
	}
}

var (
	nonAlphanumeric = regexp.MustCompile(`[^a-z0-9]+`)
	trailingAlias   = regexp.MustCompile(` AS (\w+)$`)
)

// normalName is DQX's way to make a name from any text.
func normalName(text string) string {
	const kept = 255
	if characters := []rune(text); len(characters) > kept {
		text = string(characters[:kept])
	}
	return strings.TrimRight(nonAlphanumeric.ReplaceAllString(strings.ToLower(text), "_"), "_")
}

func columnName(text string) string {
	if alias := trailingAlias.FindStringSubmatch(text); alias != nil {
		return alias[1]
	}
	return normalName(text)
}

// keptName is for the names that keep their case.
func keptName(parts ...string) string {
	return strings.NewReplacer(".", "_", "`", "").Replace(strings.Join(parts, "_"))
}

// bareNames joins a list of column names, without their backticks.
func (a arguments) bareNames(name string) string {
	return strings.ReplaceAll(strings.Join(a.value(name).Strings(), "_"), "`", "")
}
