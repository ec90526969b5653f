// Package observakit reads and writes ObservaKit's contracts, and reads its kit.yml.
package observakit

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/native"
)

// Is reports whether a document is an ObservaKit contract.
func Is(document rules.Value) bool { return document.Get("contract").Kind != rules.Absent }

// Options supply what a contract may leave out.
type Options struct {
	// Filename is the id of a contract that has none.
	Filename string
	// FreshnessColumn gives the column that tells how fresh a table is, or "". It may be nil.
	FreshnessColumn func(table string) string
}

var (
	contractKeys = strings.Fields("id version table owner description consumers columns volume rules freshness sla")
	columnKeys   = strings.Fields("name type nullable unique allowed_values min max description pii classification")
	ruleKeys     = strings.Fields("name sql assert severity description")
)

type reader struct {
	contract.Reading
	clauses contract.Clauses
	table   contract.Table
}

// Read reads a contract.
func Read(document rules.Value, options Options) contract.Contract {
	r, root := reader{}, document.Get("contract")
	c := contract.Contract{
		Format: contract.ObservaKit, ID: cmp.Or(r.Text(root, "id"), options.Filename), Version: r.Text(root, "version"),
		Owner: r.Text(root, "owner"), Description: r.Text(root, "description"), Consumers: contract.Names(root.Get("consumers")),
	}
	r.Unknown(root, contractKeys)
	for _, field := range root.Fields {
		if field.Key == "owner" || field.Key == "description" || field.Key == "consumers" || !slices.Contains(contractKeys, field.Key) {
			c.Notes = append(c.Notes, contract.Describe(field.Key, field.Value, nil))
		}
	}
	written := r.Text(root, "table")
	parts := rules.SplitName(cmp.Or(native.Name(written), written))
	if len(parts) == 0 || len(parts) > 3 {
		r.Invalid(cmp.Or(root.Get("table").Line, root.Line), "the contract needs a table, with one to three parts, such as table: analytics.rides")
		c.Problems = r.Sorted()
		return c
	}
	r.table = contract.Table{Name: parts[len(parts)-1], Location: rules.JoinName(parts...)}
	for _, column := range r.List(root, "columns") {
		r.column(column)
	}
	r.volume(root.Get("volume"))
	for _, rule := range r.List(root, "rules") {
		r.rule(rule)
	}
	r.freshness(root, options)
	r.table.Clauses = r.clauses.List()
	c.Tables, c.Problems = []contract.Table{r.table}, r.Sorted()
	return c
}

// The kinds of check on a column. A check's name is its kind, a colon and the column.
const (
	columnExists = "column_exists"
	columnType   = "column_type"
)

func (r *reader) column(written rules.Value) {
	column := contract.Column{
		Name: r.Text(written, "name"), Type: r.Type(written.Get("type").Line, r.Text(written, "type")), Description: r.Text(written, "description"),
		PII: cmp.Or(contract.PIIClass(written.Get("classification")), contract.PIIClass(written.Get("pii"))),
	}
	r.Unknown(written, columnKeys)
	if column.Name == "" {
		r.clauses.Add(contract.Clause{Name: "column_check", Origin: "columns", Line: written.Line, Promise: r.Broken(written, "a column needs a name, as in - name: ride_id")})
		return
	}
	r.table.Columns = append(r.table.Columns, column)
	on := contract.Path{column.Name}
	add := func(kind, key string, promise contract.Promise) {
		r.clauses.Add(contract.Clause{Name: kind + ":" + column.Name, Origin: key, Line: written.Get(key).Line, On: on, Promise: promise})
	}
	r.clauses.Add(contract.Clause{
		Name: columnExists + ":" + column.Name, Origin: "name", Line: written.Line, On: on, Description: column.Description,
		Promise: contract.Shape{Columns: []contract.Column{{Name: column.Name}}, ExactCase: true},
	})
	if column.Type.IsSet() {
		add(columnType, "type", contract.Shape{Columns: []contract.Column{column}, TypesOnly: true})
	}
	if !r.Flag(written, "nullable", true) {
		add("not_null", "nullable", contract.Present{})
	}
	if r.Flag(written, "unique", false) {
		add("unique", "unique", contract.Unique{Columns: []contract.Path{on}, NullsRepeat: true})
	}
	if allowed := written.Get("allowed_values"); allowed.IsSet() && (allowed.Kind != rules.ListValue || len(allowed.Items) > 0) {
		add("allowed_values", "allowed_values", r.OneOf(allowed, "allowed_values"))
	}
	for _, key := range []string{"min", "max"} {
		switch limit := written.Get(key); {
		case !limit.IsSet():
		case !limit.IsScalar() || limit.Kind == rules.BoolValue:
			add(key+"_value", key, r.Broken(limit, "%s must be a number or a date", key))
		case key == "min":
			add("min_value", key, contract.Range{Of: contract.OfValue, Min: contract.BoundOf(limit, false)})
		default:
			add("max_value", key, contract.Range{Of: contract.OfValue, Max: contract.BoundOf(limit, false)})
		}
	}
	for _, field := range written.Fields {
		if !slices.Contains(columnKeys, field.Key) || field.Key == "pii" || field.Key == "classification" {
			add(field.Key, field.Key, contract.Note{Text: contract.Summarize(field.Value)})
		}
	}
}

func (r *reader) volume(volume rules.Value) {
	if volume.IsSet() && volume.Kind != rules.MapValue {
		r.clauses.Add(contract.Clause{Name: "min_rows", Origin: "volume", Line: volume.Line, Promise: r.Broken(volume, "volume must be written as volume: {min_rows: 100}")})
	}
	r.Unknown(volume, []string{"min_rows", "max_rows", "description"})
	for _, end := range []struct{ key, op string }{{"min_rows", ">="}, {"max_rows", "<="}} {
		written := volume.Get(end.key)
		if !written.IsSet() {
			continue
		}
		clause := contract.Clause{Name: end.key, Origin: "volume", Line: written.Line, Description: r.Text(volume, "description"), Dimension: rules.Completeness}
		if rows, ok := contract.Number(written); ok {
			clause.Promise = contract.RowCount{Assertion: contract.Compare(end.op, rows)}
		} else {
			clause.Promise = r.Broken(written, "%s must be a number of rows", end.key)
		}
		r.clauses.Add(clause)
	}
}

// rule reads a SQL rule. Its severity is only a label: either one fails the contract.
func (r *reader) rule(written rules.Value) {
	r.Unknown(written, ruleKeys)
	clause := contract.Clause{Name: cmp.Or(r.Text(written, "name"), "custom_rule"), Origin: "rules", Line: written.Line, Description: r.Text(written, "description")}
	sql := r.Text(written, "sql")
	assertion, err := contract.ParseAssertion(cmp.Or(r.Text(written, "assert"), "result == 0"))
	switch {
	case sql == "":
		clause.Promise = r.Broken(written, "the rule %q needs its sql", clause.Name)
	case !native.IsOneQuery(sql):
		clause.Promise = r.Broken(written.Get("sql"), "the sql of the rule %q must be one SELECT", clause.Name)
	case err != nil:
		clause.Promise = r.Broken(written.Get("assert"), "the assert of the rule %q cannot be read: %v", clause.Name, err)
	default:
		clause.Promise = contract.Query{SQL: native.Trim(sql), Assertion: assertion, NullIsZero: !assertion.MentionsNone()}
	}
	r.clauses.Add(clause)
}

// NoFreshnessColumn is why freshness is not evaluated until someone names its column.
const NoFreshnessColumn = "no column says how fresh the table is: add freshness: {column: NAME} to the contract, or name one where you run it"

func (r *reader) freshness(root rules.Value, options Options) {
	block, sla := root.Get("freshness"), root.Get("sla")
	r.Unknown(block, strings.Fields("warn_after fail_after column timestamp_column description"))
	r.Spelling(sla, strings.Fields("freshness_warn freshness_fail timestamp_column freshness_column column"), nil)
	column := cmp.Or(r.Text(block, "column"), r.Text(block, "timestamp_column"), r.Text(sla, "timestamp_column"), r.Text(sla, "freshness_column"), r.Text(sla, "column"))
	if column == "" && options.FreshnessColumn != nil {
		column = options.FreshnessColumn(r.table.Location)
	}
	add := func(name, origin string, written rules.Value, criticality rules.Criticality) {
		if !written.IsSet() {
			return
		}
		clause := contract.Clause{Name: name, Origin: origin, Line: written.Line, Criticality: criticality, Dimension: rules.Timeliness}
		if limit, err := contract.ParseDuration(written.String(), time.Minute); err != nil {
			clause.Promise = r.Broken(written, "%s: %v", origin, err)
		} else if column == "" {
			r.Warn(written.Line, "%s is not evaluated, since %s", origin, NoFreshnessColumn)
			clause.Promise = contract.Unsupported{Text: written.Text, Reason: NoFreshnessColumn}
		} else {
			clause.On, clause.Promise = contract.Path{column}, contract.Age{Under: limit}
		}
		r.clauses.Add(clause)
	}
	if block.IsScalar() {
		add("freshness_fail", "freshness", block, rules.CriticalityError)
	}
	add("freshness_warn", "warn_after", block.Get("warn_after"), rules.CriticalityWarn)
	add("freshness_fail", "fail_after", block.Get("fail_after"), rules.CriticalityError)
	add("freshness_warn", "freshness_warn", sla.Get("freshness_warn"), rules.CriticalityWarn)
	add("freshness_fail", "freshness_fail", sla.Get("freshness_fail"), rules.CriticalityError)
	for _, field := range sla.Fields {
		if !strings.HasPrefix(field.Key, "freshness_") && !strings.HasSuffix(field.Key, "column") {
			r.clauses.Add(contract.Describe("sla."+field.Key, field.Value, nil))
		}
	}
}
