package odcs

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/lists"
)

// path finds a property by the contract's name for it. One that is not declared keeps that name.
func (o *object) path(name string) contract.Path {
	if path, ok := o.paths[strings.ToLower(name)]; ok {
		return path
	}
	return contract.Path{name}
}

// element is a column that a reference points at. Its object is nil if the contract lacks the table.
type element struct {
	object *object
	table  string
	path   contract.Path
}

// resolve reads table.column, or schema/ID/properties/ID. It returns the zero element for anything else.
func (r *reader) resolve(reference string) element {
	if steps := strings.Split(strings.TrimLeft(reference, "#/"), "/"); len(steps) >= 4 && steps[0] == "schema" {
		for _, o := range r.objects {
			last := steps[len(steps)-1]
			if path, ok := o.paths["#"+last]; ok && o.written.Get("id").Text == steps[1] {
				return element{o, o.Location, path}
			} else if o.Name == steps[1] {
				return element{o, o.Location, o.path(last)}
			}
		}
		return element{}
	}
	for _, nameOf := range []func(*object) string{func(o *object) string { return o.Name }, func(o *object) string { return physicalName(o.written) }} {
		for _, o := range r.objects {
			if column, ok := strings.CutPrefix(reference, nameOf(o)+"."); ok {
				return element{o, o.Location, o.path(column)}
			}
		}
	}
	if parts := rules.SplitName(reference); len(parts) > 1 && len(parts) <= 4 && !strings.ContainsAny(reference, "/#") {
		return element{table: rules.JoinName(parts[:len(parts)-1]...), path: parts[len(parts)-1:]}
	}
	return element{}
}

func (r *reader) relationship(o *object, written rules.Value, on contract.Path) {
	from, to := contract.Names(written.Get("from")), contract.Names(written.Get("to"))
	key := contract.Reference{Columns: lists.Map(from, func(name string) contract.Path {
		if own := r.resolve(name); own.object == o {
			return own.path
		}
		return o.path(name)
	})}
	if on != nil {
		key.Columns = []contract.Path{on}
	}
	add := func(promise contract.Promise) { o.add(on, "foreign_key", "relationships", written.Line, promise) }
	unsupported := func(reason string) { add(contract.Unsupported{Text: strings.Join(to, ", "), Reason: reason}) }
	switch kind := cmp.Or(r.Text(written, "type"), "foreignKey"); {
	case kind != "foreignKey":
		unsupported("only a foreignKey can be checked, and this is a " + kind)
	case len(to) == 0 || len(key.Columns) == 0 || on == nil && len(to) != len(key.Columns):
		add(r.Broken(written, "a relationship needs a to for each column that it is from"))
	case slices.ContainsFunc(to, func(reference string) bool { return strings.Index(reference, "#") > 0 }):
		unsupported("it points into another contract, which is never fetched")
	case on.InList():
		unsupported("a key inside a list is not checked")
	default:
		for targets := range slices.Chunk(lists.Map(to, r.resolve), len(key.Columns)) {
			key.Table, key.To = targets[0].table, lists.Map(targets, func(e element) contract.Path { return e.path })
			if slices.ContainsFunc(targets, func(e element) bool { return e.table == "" || e.table != key.Table }) {
				unsupported("its target is not table.column of one table, or a path of ids in this contract")
			} else {
				add(key)
			}
		}
	}
}

// serviceLevels adds freshness and retention to their tables, and returns the levels that belong to none.
func (r *reader) serviceLevels() (notes []contract.Clause) {
	for _, written := range r.List(r.document, "slaProperties") {
		property := r.Text(written, "property")
		clause := contract.Describe(property, written.Without("property"), nil)
		isRetention := property == "retention" || property == "re"
		if !isRetention && property != "freshness" && property != "latency" && property != "ly" || len(r.objects) == 0 {
			notes = append(notes, clause)
			continue
		}
		for _, reference := range strings.Split(cmp.Or(r.Text(written, "element"), r.Text(r.document, "slaDefaultElement")), ",") {
			r.age(written, strings.TrimSpace(reference), isRetention)
		}
	}
	return notes
}

func (r *reader) age(written rules.Value, reference string, isRetention bool) {
	property, bareM := r.Text(written, "property"), time.Minute
	if isRetention {
		bareM = contract.Month
	}
	length := written.Get("value").String()
	if _, isNumber := contract.Number(written.Get("value")); isNumber {
		length += cmp.Or(r.Text(written, "unit"), "d")
	}
	target := r.resolve(reference)
	if only := r.objects[0]; target.table == "" && len(r.objects) == 1 && reference != "" && reference != only.Name {
		target = element{only, only.Location, only.path(reference)}
	}
	o := cmp.Or(target.object, r.objects[0])
	clause := contract.Clause{Name: o.Name + "_" + property, Origin: property, Line: written.Line, Dimension: rules.Timeliness}
	switch limit, err := contract.ParseDuration(length, bareM); {
	case err != nil:
		clause.Promise = r.Broken(written, "%s: %v", property, err)
	case target.object == nil || target.path.InList():
		clause.Promise = contract.Unsupported{Text: strings.TrimSpace(length + " " + reference), Reason: "its element names no column of this contract: write it as table.column"}
	default:
		clause.On, clause.Promise = target.path, contract.Age{Under: limit, Oldest: isRetention}
	}
	o.clauses.Add(clause)
}
