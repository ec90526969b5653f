package sqlexpr

import (
	"encoding/hex"
	"fmt"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

var typeNames = map[rules.TypeKind]struct{ duckdb, postgres string }{
	rules.TypeVoid: {"INTEGER", "integer"}, rules.TypeBoolean: {"BOOLEAN", "boolean"},
	rules.TypeTinyInt: {"TINYINT", "smallint"}, rules.TypeSmallInt: {"SMALLINT", "smallint"},
	rules.TypeInt: {"INTEGER", "integer"}, rules.TypeBigInt: {"BIGINT", "bigint"},
	rules.TypeFloat: {"FLOAT", "real"}, rules.TypeDouble: {"DOUBLE", "float8"},
	rules.TypeString: {"VARCHAR", "text"}, rules.TypeBinary: {"BLOB", "bytea"}, rules.TypeDate: {"DATE", "date"},
	rules.TypeTimestamp: {"TIMESTAMPTZ", "timestamptz"}, rules.TypeTimestampNTZ: {"TIMESTAMP", "timestamp"},
	rules.TypeInterval: {"INTERVAL", "interval"}, rules.TypeVariant: {"VARIANT", "jsonb"},
}

// typeName is the engine's name for a type.
func (c *compiler) typeName(t rules.Type) string {
	if names, ok := typeNames[t.Kind]; ok {
		return c.pick(names.duckdb, names.postgres)
	}
	switch {
	case t.Kind == rules.TypeDecimal:
		return fmt.Sprintf("DECIMAL(%d,%d)", t.Precision, t.Scale)
	case t.Kind == rules.TypeArray && (!c.postgres || !isNested(*t.Element)):
		return c.typeName(*t.Element) + "[]"
	case c.postgres || t.Kind == rules.TypeStruct && len(t.Fields) == 0:
		panic(c.unsupported("a value of type " + t.String()))
	case t.Kind == rules.TypeMap:
		return "MAP(" + c.typeName(*t.Key) + ", " + c.typeName(*t.Element) + ")"
	default:
		return "STRUCT(" + strings.Join(lists.Map(t.Fields, func(field rules.Column) string {
			// Type names go into templates, where a quote or a $ would be misread.
			if strings.ContainsAny(field.Name, "$'\x00") {
				panic(c.unsupported("a field with $ or ' in its name"))
			}
			return c.identifier(field.Name) + " " + c.typeName(field.Type)
		}), ", ") + ")"
	}
}

func (c *compiler) identifier(name string) string {
	if name == "" || strings.Contains(name, "\x00") {
		panic(c.unsupported("an empty name, or one with a NUL character,"))
	}
	return Identifier(rules.DuckDB, name)
}

// convert is the engine's own CAST.
func (c *compiler) convert(v value, to rules.Type) value {
	return c.made(to, "CAST("+v.sql+" AS "+c.typeName(to)+")", v)
}

// retyped is v, which already has the right value, in the engine's type for t.
func (c *compiler) retyped(v value, t rules.Type) value {
	typed := c.convert(v.plain(), t)
	typed.loose = v.plain().sql
	return typed
}

func (c *compiler) null(t rules.Type) value {
	null := c.convert(value{sql: "NULL"}, t)
	null.literal = &Literal{Type: voidType}
	return null
}

func (c *compiler) text(s string) value { return c.literal(&Literal{Type: stringType, Value: s}) }

func (c *compiler) integer(n int) value { return c.literal(Int(int64(n)).(*Literal)) }

func (c *compiler) literal(l *Literal) value {
	v := value{typ: l.Type}
	switch l.Type.Kind {
	case rules.TypeVoid:
		return c.null(voidType)
	case rules.TypeBoolean, rules.TypeInt:
		v.sql = l.Value
	case rules.TypeString:
		v.loose = c.quoted(l.Value)
		v.sql = v.loose + optional(c.postgres, "::text")
	case rules.TypeBinary:
		v.sql = fmt.Sprintf(c.pick("unhex('%s')", "decode('%s', 'hex')"), hex.EncodeToString([]byte(l.Value)))
	case rules.TypeTinyInt, rules.TypeSmallInt, rules.TypeBigInt, rules.TypeDecimal:
		v = c.retyped(value{sql: l.Value}, l.Type)
		if len(strings.TrimPrefix(l.Value, "-")) > maxPrecision {
			// DuckDB would read so many digits as a DOUBLE.
			v = c.convert(value{sql: c.quoted(l.Value)}, l.Type)
		}
	case rules.TypeDate, rules.TypeTimestamp, rules.TypeTimestampNTZ:
		text := l.Value + optional(l.Type.Kind == rules.TypeTimestamp, "+00")
		if rest, ok := strings.CutPrefix(text, "0000"); ok && c.postgres {
			text = "0001" + rest + " BC"
		}
		v.sql = strings.ToUpper(c.typeName(l.Type)) + " " + c.quoted(text)
	default:
		v = c.convert(value{sql: c.quoted(l.Value)}, l.Type)
	}
	v.literal = l
	return v
}

func (c *compiler) quoted(s string) string {
	quoted := "'" + strings.ReplaceAll(strings.ToValidUTF8(s, "\uFFFD"), "'", "''") + "'"
	switch {
	case strings.Contains(s, "\x00") && c.postgres:
		panic(c.unsupported("text with a NUL character"))
	case strings.Contains(s, "\x00"):
		return "(" + strings.ReplaceAll(quoted, "\x00", "' || chr(0) || '") + ")"
	case strings.Contains(s, `\`) && c.postgres:
		// This form means the same whatever standard_conforming_strings is.
		return "E" + strings.ReplaceAll(quoted, `\`, `\\`)
	}
	return quoted
}

// ordered makes v sort as in Spark: text by its bytes.
func (c *compiler) ordered(v value) value {
	switch {
	case isNested(v.typ) || v.is(rules.TypeVariant):
		panic(c.unsupported("putting values of type " + v.typ.String() + " in order"))
	case c.postgres && v.is(rules.TypeString):
		return c.sql(v.typ, `$1 COLLATE "C"`, v)
	}
	return v
}
