package sqlexpr

import "dqstudio/rules"

const maxPrecision = 38

var (
	voidType      = rules.Type{Kind: rules.TypeVoid}
	booleanType   = rules.Type{Kind: rules.TypeBoolean}
	tinyintType   = rules.Type{Kind: rules.TypeTinyInt}
	smallintType  = rules.Type{Kind: rules.TypeSmallInt}
	intType       = rules.Type{Kind: rules.TypeInt}
	bigintType    = rules.Type{Kind: rules.TypeBigInt}
	floatType     = rules.Type{Kind: rules.TypeFloat}
	doubleType    = rules.Type{Kind: rules.TypeDouble}
	stringType    = rules.Type{Kind: rules.TypeString}
	binaryType    = rules.Type{Kind: rules.TypeBinary}
	dateType      = rules.Type{Kind: rules.TypeDate}
	timestampType = rules.Type{Kind: rules.TypeTimestamp}
	ntzType       = rules.Type{Kind: rules.TypeTimestampNTZ}
	variantType   = rules.Type{Kind: rules.TypeVariant}
)

func decimalType(precision, scale int) rules.Type {
	return rules.Type{Kind: rules.TypeDecimal, Precision: precision, Scale: scale}
}

func arrayOf(element rules.Type) rules.Type {
	return rules.Type{Kind: rules.TypeArray, Element: &element}
}

func mapOf(key, value rules.Type) rules.Type {
	return rules.Type{Kind: rules.TypeMap, Key: &key, Element: &value}
}

func isNumber(t rules.Type) bool { return t.Family() == rules.FamilyNumber }
