package sqlexpr

import (
	"regexp"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

var (
	plainName     = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	stringEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`, "\r", `\r`, "\t", `\t`, "\x00", `\u0000`, "${", `$\u007B`)
	// keywords are the words that would be read as something other than a name in some place.
	keywords = wordSet(`ALL AND AS BETWEEN BOTH CASE CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER DISTINCT DIV ELSE END
		EXISTS FALSE ILIKE IN INTERVAL IS LEADING LIKE NOT NULL OR REGEXP RLIKE SELECT THEN TRAILING TRUE UNBOUNDED VALUES WHEN WITH`)
)

// QuoteString spells text as a Spark string literal.
func QuoteString(s string) string { return "'" + stringEscapes.Replace(s) + "'" }

// QuoteName spells one name for Spark, in backticks only if it needs them.
func QuoteName(s string) string {
	if word := strings.ToUpper(s); plainName.MatchString(s) && !keywords[word] && !clauseWords[word] {
		return s
	}
	return Identifier(rules.Spark, s)
}

// Identifier quotes one name for an engine.
func Identifier(d rules.Dialect, name string) string {
	quote := `"`
	if d == rules.Spark {
		quote = "`"
	}
	return quote + strings.ReplaceAll(name, quote, quote+quote) + quote
}

func quoteNames(names []string, separator string) string {
	return strings.Join(lists.Map(names, QuoteName), separator)
}
