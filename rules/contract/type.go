package contract

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// Type is a column's type as a document declares it, in any warehouse's words.
type Type struct {
	// Written is the declaration. Logical is the ODCS category, if one was given.
	Written, Logical string
	// Kinds lists the live types that it stands for, the usual one first. It is empty for a type
	// that is not known.
	Kinds []rules.TypeKind
	// Size is the length of text or the precision of a decimal; 0 if there is none.
	Size, Scale int
	// Key, Element and Fields are what a map, an array or a struct declares of its contents.
	Key, Element *Type
	Fields       []Column
}

var (
	wholeKinds    = []rules.TypeKind{rules.TypeBigInt, rules.TypeInt, rules.TypeSmallInt, rules.TypeTinyInt}
	fractionKinds = []rules.TypeKind{rules.TypeDouble, rules.TypeFloat, rules.TypeDecimal}
	numberKinds   = slices.Concat(fractionKinds, wholeKinds)
	momentKinds   = []rules.TypeKind{rules.TypeTimestamp, rules.TypeTimestampNTZ}
	objectKinds   = []rules.TypeKind{rules.TypeStruct, rules.TypeMap, rules.TypeVariant}
)

// synonyms gives the live types that each warehouse's names stand for. Engines read what Spark
// lacks, such as a UUID or a time of day, as text.
var synonyms = func() map[string][]rules.TypeKind {
	kinds := map[string][]rules.TypeKind{}
	add := func(names string, stands ...rules.TypeKind) {
		for name := range strings.SplitSeq(names, ",") {
			kinds[name] = stands
		}
	}
	add("boolean,bool,bit,logical", rules.TypeBoolean)
	add("tinyint,byte,int1", rules.TypeTinyInt)
	add("smallint,short,int2,int16,smallserial", rules.TypeSmallInt)
	add("int,integer,int4,int32,serial,mediumint", rules.TypeInt)
	add("bigint,long,int8,int64,bigserial", rules.TypeBigInt)
	add("real,float4,float32", rules.TypeFloat)
	add("float", rules.TypeFloat, rules.TypeDouble)
	add("double,double precision,float8,float64", rules.TypeDouble)
	add("decimal,numeric,dec,bignumeric,money,hugeint", rules.TypeDecimal)
	add("number", slices.Concat([]rules.TypeKind{rules.TypeDecimal}, numberKinds)...)
	add("string,str,text,varchar,character varying,char,character,bpchar,nvarchar,nchar,varchar2,nvarchar2,clob,citext,"+
		"uuid,uniqueidentifier,enum,inet,cidr,xml,time,timetz,time without time zone,time with time zone", rules.TypeString)
	add("binary,varbinary,bytes,bytea,blob", rules.TypeBinary)
	add("date", rules.TypeDate)
	add("timestamp,datetime,datetime2", momentKinds...)
	add("timestamptz,timestamp_tz,timestamp_ltz,timestamp with time zone,datetimeoffset", rules.TypeTimestamp)
	add("timestamp_ntz,timestamp without time zone", rules.TypeTimestampNTZ)
	add("interval", rules.TypeInterval)
	add("array,list", rules.TypeArray)
	add("map", rules.TypeMap)
	add("struct,record,row", rules.TypeStruct)
	add("object", objectKinds...)
	add("variant,json,jsonb,super", rules.TypeVariant, rules.TypeString, rules.TypeStruct, rules.TypeMap, rules.TypeArray)
	return kinds
}()

// logicalKinds gives the live types of each ODCS category. Version 3.0 has only date for all times.
var logicalKinds = map[string][]rules.TypeKind{
	"string": {rules.TypeString}, "integer": wholeKinds, "number": numberKinds, "boolean": {rules.TypeBoolean},
	"date": append([]rules.TypeKind{rules.TypeDate}, momentKinds...), "timestamp": momentKinds, "time": {rules.TypeString},
	"array": {rules.TypeArray}, "object": objectKinds, "map": {rules.TypeMap, rules.TypeStruct},
}

var typeSize = regexp.MustCompile(`\s*\(\s*(\d{1,9}|max)\s*(?:,\s*(\d{1,9})\s*)?(?:char|byte)?\)`)

// ParseType reads a declared type. One that it does not know has no Kinds.
func ParseType(written string) Type {
	t := Type{Written: strings.TrimSpace(written)}
	name := strings.Join(strings.Fields(strings.ToLower(written)), " ")
	if element, isArray := strings.CutSuffix(name, "[]"); isArray {
		t.Kinds, t.Element = synonyms["array"], new(ParseType(element))
		return t
	}
	if outer, _, isNested := strings.Cut(name, "<"); isNested || strings.HasPrefix(name, "interval ") {
		if parsed, err := sqlexpr.ParseType(written); err == nil {
			nested := TypeOf(parsed)
			nested.Written = t.Written
			return nested
		}
		t.Kinds = synonyms[strings.TrimSpace(outer)]
		return t
	}
	size := typeSize.FindStringSubmatch(name)
	name, _, _ = strings.Cut(typeSize.ReplaceAllString(name, ""), "(")
	t.Kinds = synonyms[name]
	if size != nil && (t.is(rules.TypeDecimal) || t.is(rules.TypeString) || t.is(rules.TypeBinary)) {
		t.Size, _ = strconv.Atoi(size[1]) // max is no size
		t.Scale, _ = strconv.Atoi(size[2])
	}
	return t
}

// ParseLogicalType reads an ODCS property's two types. The physical one counts if it is known.
func ParseLogicalType(logical, physical string) Type {
	t := ParseType(physical)
	t.Logical = strings.ToLower(logical)
	if len(t.Kinds) == 0 {
		t.Kinds = logicalKinds[t.Logical]
	}
	return t
}

// TypeOf declares a live type.
func TypeOf(live rules.Type) Type {
	t := Type{Written: live.String(), Kinds: []rules.TypeKind{live.Kind}, Size: live.Precision, Scale: live.Scale}
	if live.Kind == rules.TypeTimestamp {
		t.Kinds = momentKinds
	}
	if live.Key != nil {
		t.Key = new(TypeOf(*live.Key))
	}
	if live.Element != nil {
		t.Element = new(TypeOf(*live.Element))
	}
	for _, field := range live.Fields {
		t.Fields = append(t.Fields, Column{Name: field.Name, Type: TypeOf(field.Type)})
	}
	return t
}

func (t Type) is(kind rules.TypeKind) bool { return len(t.Kinds) > 0 && t.Kinds[0] == kind }

// IsSet reports whether any type is declared.
func (t Type) IsSet() bool { return t.String() != "" }

func (t Type) String() string {
	if t.Written != "" {
		return t.Written
	}
	return t.Logical
}

// Family is that of the type's usual kind.
func (t Type) Family() rules.Family {
	if len(t.Kinds) == 0 {
		return rules.FamilyOther
	}
	return rules.Type{Kind: t.Kinds[0]}.Family()
}

// Category is the type's ODCS logicalType, or "" if none fits.
func (t Type) Category() string {
	if t.Logical != "" || len(t.Kinds) == 0 {
		return t.Logical
	}
	for _, name := range []string{"string", "integer", "number", "boolean", "timestamp", "date", "array", "object"} {
		if slices.Contains(logicalKinds[name], t.Kinds[0]) {
			return name
		}
	}
	return ""
}

// Spark returns the column's usual type in full, if enough is declared.
func (c Column) Spark() (rules.Type, bool) {
	if len(c.Type.Kinds) == 0 {
		return rules.Type{}, false
	}
	t, known := rules.Type{Kind: c.Type.Kinds[0]}, true
	inner := func(column *Column) *rules.Type {
		if column == nil {
			known = false
			return nil
		}
		typ, ok := column.Spark()
		known = known && ok
		return &typ
	}
	switch t.Kind {
	case rules.TypeDecimal:
		if t.Precision, t.Scale = c.Type.Size, c.Type.Scale; t.Precision == 0 || t.Precision > 38 || t.Scale > t.Precision {
			t.Precision, t.Scale = 38, 18
		}
	case rules.TypeArray:
		t.Element = inner(c.element())
	case rules.TypeMap:
		t.Key, t.Element = inner(columnOf(c.Type.Key)), inner(columnOf(c.Type.Element))
	case rules.TypeStruct:
		for _, field := range c.fields() {
			t.Fields = append(t.Fields, rules.Column{Name: field.Name, Type: *inner(&field)})
		}
		known = known && len(t.Fields) > 0
	case rules.TypeVariant, rules.TypeInterval:
		known = false
	}
	return t, known
}

func columnOf(t *Type) *Column {
	if t == nil {
		return nil
	}
	return &Column{Type: *t}
}

// element and fields are a column's contents, whether it spells them out or its type does.
func (c Column) element() *Column {
	if c.Items != nil {
		return c.Items
	}
	return columnOf(c.Type.Element)
}

func (c Column) fields() []Column {
	if len(c.Fields) > 0 {
		return c.Fields
	}
	return c.Type.Fields
}
