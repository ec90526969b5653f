package postgres

import (
	"context"
	"fmt"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

// selectColumns describes the columns that the role may read, following each domain down to its
// base type, and each array to its element.
const selectColumns = `
	WITH RECURSIVE typed AS (
		SELECT attnum, attname, attnotnull, attcollation, atttypid AS type, atttypmod AS modifier, false AS is_array, false AS is_domain
		FROM pg_catalog.pg_attribute
		WHERE attrelid = $1 AND attnum > 0 AND NOT attisdropped AND pg_catalog.has_column_privilege(attrelid, attnum, 'SELECT')
		UNION ALL
		SELECT attnum, attname, attnotnull, attcollation, CASE t.typtype WHEN 'd' THEN t.typbasetype ELSE t.typelem END,
			greatest(modifier, t.typtypmod), is_array OR t.typtype <> 'd', is_domain OR t.typtype = 'd'
		FROM typed JOIN pg_catalog.pg_type t ON t.oid = typed.type
		WHERE t.typtype = 'd' OR t.typcategory = 'A' AND t.typelem <> 0
	)
	SELECT attname, attnotnull, CASE WHEN t.typnamespace = 'pg_catalog'::regnamespace THEN t.typname::text ELSE '' END, modifier, is_array, is_domain,
		attcollation NOT IN (0, 100)
	FROM typed JOIN pg_catalog.pg_type t ON t.oid = typed.type
	WHERE NOT (t.typtype = 'd' OR t.typcategory = 'A' AND t.typelem <> 0)
	ORDER BY attnum`

// nativeType is a column's type in Postgres.
type nativeType struct {
	// name is "" for a type that is not built in.
	name                            string
	modifier                        int
	isArray, isDomain, hasCollation bool
}

// column is a column with Spark's type, and the SQL that reads it as that.
type column struct {
	rules.Column
	sql string
}

var plainTypes = map[string]rules.TypeKind{
	"bool": rules.TypeBoolean, "int2": rules.TypeSmallInt, "int4": rules.TypeInt, "int8": rules.TypeBigInt,
	"float4": rules.TypeFloat, "float8": rules.TypeDouble, "text": rules.TypeString, "bytea": rules.TypeBinary,
	"date": rules.TypeDate, "timestamptz": rules.TypeTimestamp, "timestamp": rules.TypeTimestampNTZ, "interval": rules.TypeInterval,
}

func (e *Engine) describe(ctx context.Context, oid uint32) ([]column, error) {
	var columns []column
	err := e.forEachRow(ctx, selectColumns, []any{oid}, func(row warehouse.Scanner) error {
		var described rules.Column
		var native nativeType
		if err := row.Scan(&described.Name, &described.NotNull, &native.name, &native.modifier, &native.isArray, &native.isDomain, &native.hasCollation); err != nil {
			return err
		}
		columns = append(columns, mapColumn(described, native))
		return nil
	})
	return columns, err
}

func mapColumn(described rules.Column, native nativeType) column {
	typ, target := sparkType(native)
	described.Type = typ
	needsCast := target != native.name || native.isDomain
	if native.isArray {
		described.Type, target = rules.Type{Kind: rules.TypeArray, Element: &typ}, target+"[]"
	}
	sql := warehouse.QuoteName(described.Name)
	switch {
	case native.name == "inet" && native.isArray:
		sql += "::text::text[]" // The array as a whole prints its addresses as usual.
	case native.name == "inet":
		sql = "pg_catalog.abbrev(" + sql + "::inet)" // A cast would add /32 to a single address.
	case needsCast:
		sql += "::" + target
	}
	if typ.Family() == rules.FamilyTime {
		sql = finite(sql, native)
	}
	if native.hasCollation {
		sql += ` COLLATE "default"` // The column's own may hold "a" and "A" to be equal.
	}
	return column{described, sql}
}

// finite reads infinite dates and times as the first and last that Spark has, as its JDBC reader does.
func finite(sql string, native nativeType) string {
	const first, last = "'0001-01-01'", "'9999-12-31 23:59:59.999'"
	if native.isArray {
		return fmt.Sprintf("array_replace(array_replace(%s, '-infinity', %s), 'infinity', %s)", sql, first, last)
	}
	return fmt.Sprintf("CASE WHEN isfinite(%[1]s) THEN %[1]s WHEN %[1]s = '-infinity' THEN %[2]s WHEN %[1]s = 'infinity' THEN %[3]s END", sql, first, last)
}

// sparkType returns the type that Spark's JDBC reader gives, and the Postgres type that holds it.
// What Spark lacks is read as text.
func sparkType(native nativeType) (rules.Type, string) {
	if kind, ok := plainTypes[native.name]; ok {
		return rules.Type{Kind: kind}, native.name
	}
	switch native.name {
	case "numeric":
		return decimalType(native.modifier), "numeric"
	case "money":
		return rules.Type{Kind: rules.TypeDecimal, Precision: 19, Scale: 2}, "numeric"
	case "oid":
		return rules.Type{Kind: rules.TypeBigInt}, "int8"
	}
	return rules.Type{Kind: rules.TypeString}, "text"
}

// decimalType unpacks numeric(precision, scale). A numeric that is unbounded, or past Spark's
// bounds, is described as Spark's widest; its values are not rounded.
func decimalType(modifier int) rules.Type {
	const header, maxPrecision = 4, 38
	precision, scale := (modifier-header)>>16, (modifier-header)&0xffff
	if modifier < header || precision > maxPrecision || scale > precision {
		precision, scale = maxPrecision, 18
	}
	return rules.Type{Kind: rules.TypeDecimal, Precision: precision, Scale: scale}
}
