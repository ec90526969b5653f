package schema

import (
	"cmp"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// liveKinds gives the type in which an engine describes each kind. The others are described as text.
var liveKinds = map[Kind]rules.TypeKind{
	Boolean: rules.TypeBoolean, Tinyint: rules.TypeTinyInt, Smallint: rules.TypeSmallInt, Integer: rules.TypeInt, Bigint: rules.TypeBigInt,
	Real: rules.TypeFloat, Double: rules.TypeDouble, Decimal: rules.TypeDecimal, Varbinary: rules.TypeBinary, Date: rules.TypeDate,
	Timestamp: rules.TypeTimestamp, Array: rules.TypeArray, Map: rules.TypeMap, Row: rules.TypeStruct,
}

var draftKinds = func() map[rules.TypeKind]Kind {
	kinds := map[rules.TypeKind]Kind{rules.TypeTimestampNTZ: Timestamp, rules.TypeVariant: JSON}
	for kind, live := range liveKinds {
		kinds[live] = kind
	}
	return kinds
}()

// Draft declares a live table's columns.
func Draft(live rules.Table) Table {
	return Table{Name: live.Name.Table, Schema: rules.JoinName(live.Name.Catalog, live.Name.Schema), Columns: lists.Map(live.Columns, draftColumn)}
}

func draftColumn(live rules.Column) Column {
	return Column{Name: live.Name, Type: draftType(live.Type)}
}

func draftType(live rules.Type) Type {
	t := Type{Kind: cmp.Or(draftKinds[live.Kind], Varchar), Size: live.Precision, Scale: live.Scale}
	if live.Key != nil {
		t.Key = new(draftType(*live.Key))
	}
	if live.Element != nil {
		t.Element = new(draftType(*live.Element))
	}
	for _, field := range live.Fields {
		t.Fields = append(t.Fields, Field{field.Name, draftType(field.Type)})
	}
	return t
}

// on is how an engine describes a column that was created with this type.
func (t Type) on(engine rules.Dialect) rules.Type {
	live := rules.Type{Kind: cmp.Or(liveKinds[t.Kind], rules.TypeString)}
	switch {
	case t.Kind == Decimal:
		live.Precision, live.Scale = t.Size, t.Scale
	case t.Kind == Tinyint && engine == rules.Postgres:
		live.Kind = rules.TypeSmallInt
	case t.Kind == Timestamp && engine != rules.Spark:
		live.Kind = rules.TypeTimestampNTZ
	}
	if t.Key != nil {
		live.Key = new(t.Key.on(engine))
	}
	if t.Element != nil {
		live.Element = new(t.Element.on(engine))
	}
	for _, field := range t.Fields {
		live.Fields = append(live.Fields, rules.Column{Name: field.Name, Type: field.Type.on(engine)})
	}
	return live
}

// fits reports whether a live type is this one, in all that a schema declares and an engine describes.
func (t Type) fits(engine rules.Dialect, live rules.Type) bool {
	return strings.EqualFold(t.on(engine).String(), draftType(live).on(engine).String())
}

// AsLive returns the table as it stands in the warehouse. What engines do not describe, such as
// comments, lengths and partitions, is taken to be as declared.
func AsLive(t Table, engine rules.Dialect, live []rules.Column) Table {
	declared := ByName(t.Columns)
	t.Columns = lists.Map(live, func(found rules.Column) Column {
		c, isDeclared := declared[strings.ToLower(found.Name)]
		c.Name = found.Name
		if !isDeclared || !c.Type.fits(engine, found.Type) {
			c.Type = draftType(found.Type)
		}
		return c
	})
	return t
}

// expectedColumns is what a live table must have. What a schema does not declare is taken from the
// live table: the order of columns, NOT NULL and time zones.
func expectedColumns(t Table, engine rules.Dialect, live []rules.Column) (expected []rules.Column) {
	unmet := ByName(t.Columns)
	for _, found := range live {
		if c, isDeclared := unmet[strings.ToLower(found.Name)]; isDeclared {
			delete(unmet, strings.ToLower(found.Name))
			if !c.Type.fits(engine, found.Type) {
				found.Type = c.Type.on(engine)
			}
			expected = append(expected, found)
		}
	}
	for _, c := range t.Columns {
		if _, isMissing := unmet[strings.ToLower(c.Name)]; isMissing {
			expected = append(expected, rules.Column{Name: c.Name, Type: c.Type.on(engine)})
		}
	}
	return expected
}
