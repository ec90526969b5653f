package export

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
	"dqstudio/rules/lists"
)

// columns are those of DQX's checks table, in order. An older table lacks some of the last four.
var columns = []string{"name", "criticality", "check", "filter", "run_config_name", "user_metadata",
	"message_expr", "created_at", "rule_fingerprint", "rule_set_fingerprint"}

const firstLaterColumn = 6

// retiredSuffix is put after a run config's name when its last rule is retired. An empty set has no
// row to be the newest, so earlier sets would still be loaded if they kept the name.
const retiredSuffix = ".retired"

const timeLayout = "2006-01-02T15:04:05.000000"

// database is a checks table in one engine. A row is a map of its columns, as the engine's JSON has them.
type database interface {
	// columns returns nothing for a table that is not there.
	columns(ctx context.Context) ([]string, error)
	// prepare makes the table, or adds the columns that it lacks.
	prepare(ctx context.Context, create bool, lacking []string) error
	rows(ctx context.Context, runConfig string) ([]rules.Value, error)
	// replace adds rows and, in the same commit, deletes those of the run config that have a set's
	// fingerprint, or all of them if that is "".
	replace(ctx context.Context, runConfig, fingerprint string, rows []rules.Value) error
	rename(ctx context.Context, runConfig, to string) error
	// encode gives the rows for a rule, less the columns that a set shares. decode is its inverse.
	encode(rule rules.Rule) []rules.Value
	decode(row rules.Value) rules.Rule
}

// table is DQX's way of keeping sets in a database.
type table struct {
	database
	destination rules.Destination
}

func (t table) Compare(ctx context.Context, list []rules.Rule) (before, after string, err error) {
	present, err := t.layout(ctx)
	var held []rules.Value
	if err == nil && present != nil {
		held, err = t.rows(ctx, t.destination.RunConfigName)
	}
	return t.describe(loaded(held)), t.describe(slices.Concat(lists.Map(list, t.encode)...)), err
}

// Save writes a set even if it was there before. DQX would not, and so never rolls back.
func (t table) Save(ctx context.Context, list []rules.Rule, mode rules.ExportMode) error {
	present, err := t.layout(ctx)
	if err != nil {
		return err
	}
	lacking := slices.DeleteFunc(slices.Clone(columns), func(column string) bool { return lists.ContainsFold(present, column) })
	if len(lacking) > 0 {
		if err := t.prepare(ctx, present == nil, lacking); err != nil {
			return err
		}
	}
	name := t.destination.RunConfigName
	if len(list) == 0 && mode == rules.ExportAppend {
		return t.rename(ctx, name, name+retiredSuffix)
	}
	held, err := t.rows(ctx, name)
	if err != nil {
		return err
	}
	fingerprint, at := check.SetFingerprint(list), timeAfter(held)
	rows := lists.Map(slices.Concat(lists.Map(list, t.encode)...), func(row rules.Value) rules.Value {
		return row.With("run_config_name", rules.Text(name)).With("created_at", rules.Text(at)).With("rule_set_fingerprint", rules.Text(fingerprint))
	})
	if mode == rules.ExportOverwrite {
		fingerprint = ""
	}
	return t.replace(ctx, name, fingerprint, rows)
}

// layout returns the table's columns, and refuses a table that is not for checks.
func (t table) layout(ctx context.Context) ([]string, error) {
	present, err := t.columns(ctx)
	for _, column := range columns[:firstLaterColumn] {
		if err == nil && present != nil && !lists.ContainsFold(present, column) {
			err = rules.Errorf(rules.ErrInvalid, "%s is not a checks table: it has no column %s. It was left alone.", t.destination.Location, column)
		}
	}
	return present, err
}

func createdAt(row rules.Value) time.Time {
	at, _ := time.Parse("2006-01-02T15:04:05", row.Get("created_at").Text) // NULL sorts first, as the zero time
	return at
}

// timeAfter is the present time, or a later one if some other writer's clock is ahead.
func timeAfter(held []rules.Value) string {
	at := time.Now().UTC()
	for _, row := range held {
		if next := createdAt(row).Add(time.Microsecond); next.After(at) {
			at = next
		}
	}
	return at.Format(timeLayout)
}

// loaded picks the rows that DQX loads: those of the newest row's set, or all if it names none.
func loaded(held []rules.Value) []rules.Value {
	if len(held) == 0 {
		return nil
	}
	set := func(row rules.Value) string { return row.Get("rule_set_fingerprint").Text }
	newest := slices.MaxFunc(held, func(a, b rules.Value) int {
		return cmp.Or(createdAt(a).Compare(createdAt(b)), cmp.Compare(set(a), set(b)))
	})
	return slices.DeleteFunc(held, func(row rules.Value) bool { return set(newest) != "" && set(row) != set(newest) })
}

// describe puts rows, which have no order, into one that lets two sets be compared.
func (t table) describe(rows []rules.Value) string {
	entries := lists.Map(rows, func(row rules.Value) string { return string(dqx.YAML([]rules.Rule{t.decode(row)})) })
	slices.Sort(entries)
	return strings.Join(entries, "")
}

// commonCells are the cells that every engine keeps alike.
func commonCells(rule rules.Rule) rules.Value {
	row := rules.Map().With("criticality", rules.Text(string(rule.Criticality())))
	for _, key := range []string{"name", "filter", "message_expr"} {
		if rule.Get(key).Text != "" {
			row = row.With(key, rule.Get(key))
		}
	}
	return row
}

// ruleOf is a rule of a row's cells, given those that an engine spells in its own way.
func ruleOf(row, checkBlock, metadata rules.Value) rules.Rule {
	rule := rules.Rule{Value: rules.Map()}
	row = row.With("check", checkBlock).With("user_metadata", metadata)
	for _, key := range []string{"name", "criticality", "filter", "check", "message_expr", "user_metadata"} {
		if cell := row.Get(key); cell.Text != "" || len(cell.Fields) > 0 {
			rule = rule.WithKey(key, cell)
		}
	}
	return rule
}
