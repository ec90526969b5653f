package observakit

import (
	"cmp"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/native"
	"dqstudio/rules/lists"
)

// Write spells one table of a contract as an ObservaKit contract, and lists what that cannot hold.
func Write(c contract.Contract, table contract.Table) (rules.Value, []contract.LeftOut) {
	w := writer{table: table, columns: map[string]*contract.Writing{}}
	for _, column := range table.Columns {
		w.columns[column.Name] = new(contract.Writing).SetText("name", column.Name).SetText("type", typeName(column.Type)).
			SetText("description", column.Description).SetText("classification", column.PII)
	}
	var omitted []contract.LeftOut
	for _, clause := range table.Clauses {
		if !w.standard(clause) && !w.query(clause) {
			omitted = append(omitted, contract.LeftOut{Table: table.Name, Clause: clause.Name, Reason: "ObservaKit has no term for it"})
		}
	}
	id := c.ID
	if len(c.Tables) > 1 {
		id += "." + table.Name
	}
	var root contract.Writing
	root.SetText("id", id).SetText("version", c.Version).SetText("table", table.Location).SetText("owner", c.Owner).
		SetText("description", cmp.Or(table.Description, c.Description)).Append("consumers", rules.Texts(c.Consumers...).Items...).
		Append("columns", lists.Map(table.Columns, func(column contract.Column) rules.Value { return w.columns[column.Name].Value })...).
		Set("volume", w.volume.Value).Set("freshness", w.freshness.Value).Append("rules", w.rules...)
	return rules.Map(rules.Field{Key: "contract", Value: root.Value}), omitted
}

// typeName is the type as written, if that is a type and not only a category.
func typeName(t contract.Type) string {
	if len(contract.ParseType(t.Written).Kinds) > 0 || t.Logical == "" {
		return t.Written
	}
	return map[string]string{"string": "varchar", "boolean": "boolean", "timestamp": "timestamp", "number": "number", "integer": "number"}[t.Logical]
}

type writer struct {
	table             contract.Table
	columns           map[string]*contract.Writing
	volume, freshness contract.Writing
	rules             []rules.Value
}

// standard writes a clause in ObservaKit's own terms, if it has any for it.
func (w *writer) standard(clause contract.Clause) bool {
	switch promise := clause.Promise.(type) {
	case contract.Shape, contract.Note:
		return true
	case contract.Age:
		return !promise.Oldest && w.fresh(clause, promise)
	}
	if clause.Filter != "" || clause.Limit != nil {
		return false
	}
	if count, ok := clause.Promise.(contract.RowCount); ok {
		op, rows, _ := count.Comparison()
		return op == ">=" && setOnce(&w.volume, "min_rows", rows)
	}
	column := w.columns[clause.On.String()]
	if column == nil || len(clause.On) != 1 {
		return false
	}
	switch promise := clause.Promise.(type) {
	case contract.Present:
		return setOnce(column, "nullable", rules.Bool(false))
	case contract.Unique:
		return len(promise.Columns) == 1 && (promise.NullsRepeat || w.table.Requires(clause.On)) && setOnce(column, "unique", rules.Bool(true))
	case contract.OneOf:
		return !promise.Not && setOnce(column, "allowed_values", rules.List(promise.Values...))
	case contract.Range:
		low, high := promise.Min, promise.Max
		return promise.Of == contract.OfValue && promise.Format == "" && !low.Strict && !high.Strict && !low.IsSQL && !high.IsSQL &&
			setOnce(column, "min", low.Value) && setOnce(column, "max", high.Value)
	}
	return false
}

func setOnce(w *contract.Writing, key string, value rules.Value) bool {
	if !value.IsSet() || w.Get(key).IsSet() {
		return !value.IsSet()
	}
	w.Set(key, value)
	return true
}

func (w *writer) fresh(clause contract.Clause, age contract.Age) bool {
	key := "fail_after"
	if clause.Criticality == rules.CriticalityWarn {
		key = "warn_after"
	}
	if column := w.freshness.Get("column"); column.IsSet() && column.Text != clause.On.String() || clause.Filter != "" {
		return false
	}
	amount, unit := contract.InUnits(age.Under)
	return setOnce(w.freshness.SetText("column", clause.On.String()), key, rules.Text(strconv.FormatInt(amount, 10)+unit[:1]))
}

// query writes a clause as a SQL rule, if SQL that every warehouse reads can say it.
func (w *writer) query(clause contract.Clause) bool {
	query, ok := clause.AsQuery(w.table)
	if !ok {
		return false
	}
	assertion := query.String()
	if !query.NullIsZero && !query.MentionsNone() && query.Holds(rules.Int(0)) && !strings.HasPrefix(strings.ToLower(query.SQL), "select count(") {
		assertion = "result is not None and (" + assertion + ")"
	}
	severity := map[rules.Criticality]string{rules.CriticalityError: "critical", rules.CriticalityWarn: "warning"}[clause.Criticality]
	w.rules = append(w.rules, new(contract.Writing).SetText("name", clause.Name).SetText("sql", native.Requote(query.SQL, strings.Clone)).
		SetText("assert", assertion).SetText("severity", severity).SetText("description", clause.Description).Value)
	return true
}
