package contract

import (
	"fmt"
	"regexp"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/contract/native"
	"dqstudio/rules/lists"
)

// sparkOnly finds what other warehouses lack or read otherwise.
var sparkOnly = regexp.MustCompile(` RLIKE |\\|array_|size\(|try_|if\(`)

// AsQuery says a clause in SQL that every warehouse reads alike, if that can be done.
func (c Clause) AsQuery(table Table) (Query, bool) {
	from := native.Quote(rules.SplitName(table.Location)...)
	where := func(conditions ...string) string {
		if c.Filter != "" {
			conditions = append(conditions, "("+c.Filter+")")
		}
		return from + either(len(conditions) > 0, " WHERE ", "") + strings.Join(conditions, " AND ")
	}
	query := Query{Assertion: IsZero()}
	if c.Limit != nil {
		query.Assertion = c.Limit.Assertion
	}
	switch promise := c.Promise.(type) {
	case Query:
		promise.SQL = native.Replace(promise.SQL, native.Mentions(promise.SQL), func(m native.Mention) (int, int, string) {
			if name := rules.JoinName(m.Parts...); table.Answers(name) && !(Table{Location: table.Location}).Answers(name) {
				return m.Start, m.End, from + either(m.HasAlias, "", " AS "+native.Quote(table.Name))
			}
			return m.Start, m.End, promise.SQL[m.Start:m.End]
		})
		return promise, true
	case RowCount:
		query.SQL, query.Assertion = "SELECT COUNT(*) FROM "+where(), promise.Assertion
		return query, true
	case Unique:
		keys := lists.Map(promise.Columns, Path.SQL)
		present := lists.Map(keys, func(key string) string { return key + " IS NOT NULL" })
		query.SQL = fmt.Sprintf("SELECT COUNT(*) FROM (SELECT 1 AS one FROM %s GROUP BY %s HAVING COUNT(*) > 1) AS repeats",
			where(either(promise.NullsRepeat, nil, present)...), strings.Join(keys, ", "))
	case Reference:
		var present, matches []string
		for i, column := range promise.Columns {
			present = append(present, column.SQL()+" IS NOT NULL")
			matches = append(matches, "parent."+promise.To[i].SQL()+" = child."+column.SQL())
		}
		query.SQL = fmt.Sprintf("SELECT COUNT(*) FROM (SELECT * FROM %s) AS child WHERE NOT EXISTS (SELECT 1 FROM %s AS parent WHERE %s)",
			where(present...), native.Quote(rules.SplitName(promise.Table)...), strings.Join(matches, " AND "))
	default:
		condition, ok := c.Condition()
		if !ok || len(c.On) > 1 || sparkOnly.MatchString(condition) {
			return query, false
		}
		query.SQL = "SELECT COUNT(*) FROM " + where("NOT ("+condition+")")
	}
	if c.Limit != nil && c.Limit.Percent {
		query.SQL = fmt.Sprintf("SELECT COALESCE(100.0 * (%s) / NULLIF(COUNT(*), 0), 0) FROM %s", query.SQL, where())
	}
	return query, true
}
