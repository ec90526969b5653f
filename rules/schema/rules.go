package schema

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/sqlexpr"
)

// Rules returns the rules that hold a table on an engine to its schema: it has these columns, no
// partition is past its retention, and what is dropped on insert is empty. live may be nil.
func Rules(t Table, engine rules.Dialect, live []rules.Column) []rules.Rule {
	columns := text("expected_schema", check.SchemaDDL(expectedColumns(t, engine, live)))
	offered := []rules.Rule{named("matches_declared_schema", "The table has the columns and types of its schema, and no others.",
		rules.NewRule("has_valid_schema", columns, flag("strict", true)))}
	if day, days, ok := t.retainedBy(); ok {
		offered = append(offered, named("partitions_within_retention", fmt.Sprintf("No partition of %s is more than %d days old.", day.Name, days), notOlder(day, days)))
	}
	taken := map[string]int{}
	for _, c := range t.Columns {
		if t.HandlingOf(c).DropOn == OnInsert {
			name := strings.Join(rules.NameWords(c.Name), "_") + "_is_dropped_on_insert"
			if taken[name]++; taken[name] > 1 {
				name += "_" + strconv.Itoa(taken[name])
			}
			offered = append(offered, named(name,
				fmt.Sprintf("%s is of the PII class %s, which is never stored.", c.Name, c.PII), rules.NewRule("is_null", text("column", sqlexpr.QuoteName(c.Name)))))
		}
	}
	return offered
}

func named(name, description string, rule rules.Rule) rules.Rule {
	rule.Fields = slices.Insert(rule.Fields, 0, text("name", name))
	return rule.WithMetadata(rules.MetaDescription, rules.Text(description))
}

// notOlder reads text and numbers as 2024-05-17 or 20240517, whatever follows. Any other value
// but NULL fails, since its age is not known.
func notOlder(day Column, days int) rules.Rule {
	name := sqlexpr.QuoteName(day.Name)
	if isDated(day) {
		return rules.NewRule("is_older_than_n_days", text("column", name), number("days", days), flag("negate", true))
	}
	digits := fmt.Sprintf("replace(CAST(%s AS STRING), '-', '')", name)
	return rules.NewRule("sql_expression",
		text("expression", fmt.Sprintf("%s RLIKE '^(19|20)[0-9]{2}(0[1-9]|1[0-2])(0[1-9]|[12][0-9]|3[01])' AND %[1]s >= date_format(date_sub(current_date(), %d), 'yyyyMMdd')", digits, days)),
		text("msg", fmt.Sprintf("%s is more than %d days ago, or is not a day", day.Name, days)))
}

var (
	airflowDaysAgo = regexp.MustCompile(`ds_add\(\s*ds\s*,\s*-(\d{1,6})\s*\)`)
	dayName        = regexp.MustCompile(`(?i)(^|_)(ds|dt)$|date$|_day$|^day$`)
	dayValue       = regexp.MustCompile(`\bds\b|ds_add|\d{4}-?\d\d-?\d\d`)
)

func isDated(c Column) bool { return c.Type.Kind == Date || c.Type.Kind == Timestamp }

// retainedBy finds the partition that tells a row's age, and how many days are kept.
func (t Table) retainedBy() (day Column, days int, ok bool) {
	if t.Retention == nil {
		return day, 0, false
	}
	days = t.Retention.Days
	var candidates []Column // those that the policy names come first
	partitions, values := ByName(t.Partitions()), map[string]string{}
	for _, given := range t.Retention.Partition {
		if c, exists := partitions[strings.ToLower(given.Name)]; exists {
			candidates, values[strings.ToLower(c.Name)] = append(candidates, c), given.Value
		}
		if ago := airflowDaysAgo.FindStringSubmatch(given.Value); ago != nil && days == 0 {
			days, _ = strconv.Atoi(ago[1]) // The pattern admits only digits.
		}
	}
	day, ok = find(slices.Concat(candidates, t.Partitions()), func(c Column) bool {
		return isDated(c) || dayName.MatchString(c.Name) || dayValue.MatchString(values[strings.ToLower(c.Name)])
	})
	return day, days, ok && days > 0
}
