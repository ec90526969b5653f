package fuzz

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/contract"
	"dqstudio/rules/plain"
	"dqstudio/rules/schema"
	"dqstudio/rules/sqlexpr"
	"dqstudio/rules/timing"
)

func FuzzTableName(f *testing.F) {
	onText(f, []string{"a", "main.sales.`a.b``c`", " Größe.x ", "__sql_check__/a-1"}, func(t *testing.T, text string) {
		name, err := rules.ParseTableName(text)
		if refused(t, err) {
			return
		}
		if again, err := rules.ParseTableName(name.String()); err != nil || again != name {
			t.Errorf("%#v prints as %s, which reads as %#v: %v", name, name, again, err)
		}
	})
}

// Spark, schema files and contracts each have their own names for types.
func FuzzTypeName(f *testing.F) {
	onText(f, []string{"decimal(12,2)", "map<string, array<int>>", "struct<`a b`: date not null>", `row("a" double precision)`, "timestamp(3) with time zone[]"}, func(t *testing.T, text string) {
		if typ, err := sqlexpr.ParseType(text); err == nil {
			if again, err := sqlexpr.ParseType(sqlexpr.FormatType(typ)); err != nil || again.String() != typ.String() {
				t.Errorf("Spark's %s reads back as %s: %v", sqlexpr.FormatType(typ), again, err)
			}
		}
		if typ, err := schema.ParseType(text); !refused(t, err) && utf8.ValidString(text) {
			if again, err := schema.ParseType(typ.String()); err != nil || again.String() != typ.String() || !schema.Survives(typ, again) {
				t.Errorf("the schema's %s reads back as %s: %v", typ, again, err)
			}
		}
		if typ := contract.ParseType(text); contract.CompareTypes(typ, typ) != contract.Same {
			t.Errorf("the contract's %s differs from itself", typ)
		}
	})
}

func FuzzTiming(f *testing.F) {
	onText(f, []string{"0 6 * * MON-FRI", "*/15 1-3,5 L 2 ?", "30 2 * 3 0#5", "0 0 15W * 5L", "@daily", "1h30m", "2w", "3 days"}, func(t *testing.T, text string) {
		given := rules.Timing{Cron: text, Zone: "Europe/Paris"}
		if length, err := timing.ParseLength("every", text); !refused(t, err) {
			if again, err := timing.ParseLength("every", timing.FormatLength(length)); err != nil || again != length {
				t.Errorf("%s prints as %s: %v", length, timing.FormatLength(length), err)
			}
			given = rules.Timing{Every: length, Zone: given.Zone}
		}
		if length, err := contract.ParseDuration(text, time.Minute); err == nil && length < 0 {
			t.Errorf("a contract reads it as %s", length)
		}
		clock, err := timing.Parse(given)
		if refused(t, err) {
			return
		}
		now := time.Date(2024, 3, 30, 12, 0, 0, 0, time.UTC)
		if next := clock.Next(now, now); !next.After(now) && !next.IsZero() || clock.String() == "" {
			t.Errorf("%q comes next at %s", clock, next)
		}
	})
}

// Every rule that is understood is valid, and every sentence gives a rule or a reason.
func FuzzSentence(f *testing.F) {
	setting := plain.Setting{Table: rules.Table{TableEntry: rules.TableEntry{Name: rules.TableName{Table: "orders"}}, Columns: columns}}
	onText(f, []string{
		"amount is between 0 and 1,000.50 unless gift is true", "If status is 'open', day must be in the last 3 days; id is unique", "At most 5% of s may be missing.",
		"status is one of new, old or \"n/a\"\n- s has 2 to 5 characters and starts with AB", "The table has at least 10 rows. Average x is below amount * 2. day is after 31 Jan 2024",
	}, func(t *testing.T, text string) {
		if refused(t, plain.CheckText(text)) {
			return
		}
		found := plain.Read(text, setting)
		for _, candidate := range found.Candidates {
			if err := check.Validate(candidate.Rule).Err(); err != nil {
				t.Errorf("%s is invalid: %v", candidate.Rule, err)
			}
		}
		if len(plain.Sentences(text)) > 0 && len(found.Candidates)+len(found.Omissions) == 0 {
			t.Errorf("nothing is said of %s", strings.Join(plain.Sentences(text), "|"))
		}
	})
}
