package odcs

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/lists"
)

// keyPart is a column of the primary key, and its place there.
type keyPart struct {
	path     contract.Path
	position float64
	line     int
}

// promises reads a table's clauses, in the order in which DQX makes its rules.
func (r *reader) promises(o *object) {
	if len(o.Columns) > 0 {
		o.clauses.Add(contract.Clause{
			Name: o.Name + "_schema_validation", Origin: "properties", Line: o.written.Get("properties").Line,
			Promise: contract.Shape{Columns: o.Columns, AnyWidth: true},
		})
	}
	o.eachProperty(r.property)
	if len(o.key) > 0 {
		slices.SortStableFunc(o.key, func(a, b keyPart) int { return cmp.Compare(a.position, b.position) })
		o.unique("primaryKey", o.key[0].line, lists.Map(o.key, func(part keyPart) contract.Path { return part.path })...)
	}
	o.eachProperty(r.rulesOf)
	r.rulesOf(o, o.written, nil)
	o.describe(o.written, nil, elementKeys)
	o.eachProperty(func(o *object, written rules.Value, on contract.Path) { o.describe(written, on, propertyKeys) })
}

func (o *object) eachProperty(visit func(*object, rules.Value, contract.Path)) {
	var walk func(rules.Value, contract.Path)
	walk = func(written rules.Value, path contract.Path) {
		if path != nil {
			visit(o, written, path)
		}
		for _, property := range written.Get("properties").Items {
			if property.Get("name").Text != "" {
				walk(property, path.With(physicalName(property)))
			}
		}
		if items := written.Get("items"); items.Kind == rules.MapValue && path != nil {
			walk(items, path.With(contract.Items))
		}
	}
	walk(o.written, nil)
}

func (r *reader) rulesOf(o *object, written rules.Value, on contract.Path) {
	for _, relationship := range r.List(written, "relationships") {
		r.relationship(o, relationship, on)
	}
	for _, rule := range r.List(written, "quality") {
		r.quality(o, rule, on)
	}
}

// describe gathers into one note what an element says without promising anything.
func (o *object) describe(written rules.Value, on contract.Path, meaningful []string) {
	var said contract.Writing
	for _, field := range written.Fields {
		isEmpty := contract.Summarize(field.Value) == "" || field.Value.Text == "false" || field.Value.Text == "-1"
		if field.Key == "description" && !isEmpty {
			note := contract.Describe(field.Key, field.Value, on)
			note.Name = cmp.Or(on.String(), o.Name) + "_description"
			o.clauses.Add(note)
		} else if !isEmpty && !slices.Contains(meaningful, field.Key) {
			said.Set(field.Key, field.Value)
		}
	}
	if len(said.Fields) > 0 {
		note := contract.Note{Text: contract.Summarize(said.Value)}
		o.clauses.Add(contract.Clause{Name: cmp.Or(on.String(), o.Name) + "_about", Origin: contract.About, Line: written.Line, On: on, Promise: note})
	}
}

// add names a clause as DQX would name its rule.
func (o *object) add(on contract.Path, suffix, origin string, line int, promise contract.Promise) {
	clause := contract.Clause{Name: cmp.Or(on.String(), o.Name) + "_" + suffix, Origin: origin, Line: line, On: on, Promise: promise, Dimension: rules.Validity}
	switch promise.(type) {
	case contract.Present:
		clause.Dimension = rules.Completeness
	case contract.Reference:
		clause.Dimension = rules.Consistency
	}
	o.clauses.Add(clause)
}

func (o *object) unique(origin string, line int, key ...contract.Path) {
	clause := contract.Clause{
		Name: strings.Join(lists.Map(key, contract.Path.String), "_") + "_not_unique", Origin: origin, Line: line,
		Promise: contract.Unique{Columns: key}, Dimension: rules.Uniqueness,
	}
	if len(key) == 1 {
		clause.On = key[0]
	}
	if list := slices.Index(key[0], contract.Items); list >= 0 {
		clause.On, clause.Promise = key[0][:list], distinctItems(key[0][list+1:])
	}
	o.clauses.Add(clause)
}

// distinctItems promises that a list's items, or a field of them, do not repeat within a row.
func distinctItems(field contract.Path) contract.Promise {
	list, words := contract.Subject, "holds no item twice"
	if field.InList() {
		return contract.Unsupported{Text: "unique", Reason: "uniqueness is not checked in a list inside a list"}
	} else if len(field) > 0 {
		list, words = "array_compact(transform("+list+", item -> item."+field.SQL()+"))", "holds no "+field.String()+" twice"
	}
	return contract.Condition{Aspect: "uniqueItems" + field.String(), SQL: "array_size(array_distinct(" + list + ")) = array_size(" + list + ")", Words: words}
}

func (r *reader) property(o *object, written rules.Value, on contract.Path) {
	if r.Flag(written, "required", false) {
		o.add(on, "is_null", "required", written.Get("required").Line, contract.Present{})
	}
	if r.Flag(written, "unique", false) {
		o.unique("unique", written.Get("unique").Line, on)
	}
	if line := written.Get("primaryKey").Line; r.Flag(written, "primaryKey", false) {
		o.add(on, "is_null", "primaryKey", line, contract.Present{})
		position, given := written.Get("primaryKeyPosition").Number()
		if !given || position < 0 {
			position = math.Inf(1)
		}
		if on.InList() {
			o.unique("primaryKey", line, on)
		} else {
			o.key = append(o.key, keyPart{on, position, line})
		}
	}
	r.typeOptions(o, written, on)
	for _, list := range []rules.Value{written.Get("logicalTypeOptions").Get("enum"), written.Get("enum"), customProperty(written, "enum")} {
		if line := list.Line; list.IsSet() {
			o.add(on, "not_in_enum", "enum", line, r.OneOf(enumValues(list), "enum"))
		}
	}
}

// enumValues takes a list, or the JSON text in which converted contracts carry one.
func enumValues(list rules.Value) rules.Value {
	if parsed, err := rules.ParseJSON([]byte(list.Text)); list.Kind == rules.TextValue && err == nil {
		list.Kind, list.Items = parsed.Kind, parsed.Items
	}
	list.Items = lists.Map(list.Items, func(item rules.Value) rules.Value {
		if item.Kind == rules.MapValue {
			return item.Get("value")
		}
		return item
	})
	return list
}
