package rules

import (
	"regexp"
	"slices"
	"strings"
)

// Pattern is names with commas between them, in which * is any text and ? any character.
type Pattern struct{ regex *regexp.Regexp }

// ParsePattern reads a pattern. A blank one matches everything.
func ParsePattern(text string) Pattern {
	var alternatives []string
	for part := range strings.SplitSeq(strings.ReplaceAll(strings.ToValidUTF8(text, ""), "`", ""), ",") {
		if part = strings.TrimSpace(part); part != "" {
			alternatives = append(alternatives, strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(part)))
		}
	}
	if len(alternatives) == 0 {
		alternatives = []string{".*"}
	}
	return Pattern{regexp.MustCompile("(?is)^(?:" + strings.Join(alternatives, "|") + ")$")}
}

// MatchesColumn also tries a name in snake case, so that *_id finds "Customer ID" and customerId.
func (p Pattern) MatchesColumn(name string) bool {
	return p.regex.MatchString(name) || p.regex.MatchString(strings.Join(NameWords(name), "_"))
}

// MatchesTable tries a table's name with and without its catalog and schema.
func (p Pattern) MatchesTable(name TableName) bool {
	return slices.ContainsFunc([]string{name.Table, name.Schema + "." + name.Table, name.Catalog + "." + name.Schema + "." + name.Table, strings.ReplaceAll(name.String(), "`", "")}, p.regex.MatchString)
}
