package sqlexpr

import (
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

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

func isKind(t rules.Type, kinds ...rules.TypeKind) bool { return slices.Contains(kinds, t.Kind) }

func isIntegral(t rules.Type) bool { return integerBits[t.Kind] > 0 }

func isFloating(t rules.Type) bool { return isKind(t, rules.TypeFloat, rules.TypeDouble) }

func isExact(t rules.Type) bool { return isNumber(t) && !isFloating(t) }

func isTime(t rules.Type) bool { return t.Family() == rules.FamilyTime }

func isNested(t rules.Type) bool { return isKind(t, rules.TypeArray, rules.TypeMap, rules.TypeStruct) }

// typeSize counts the types that t is made of.
func typeSize(t rules.Type) int {
	size := 1
	for _, inner := range []*rules.Type{t.Key, t.Element} {
		if inner != nil {
			size += typeSize(*inner)
		}
	}
	for _, field := range t.Fields {
		size += typeSize(field.Type)
	}
	return size
}

func sameType(a, b rules.Type) bool {
	return a.Kind == b.Kind && (!isNested(a) && a.Precision == b.Precision && a.Scale == b.Scale && a.Units == b.Units ||
		a.String() == b.String())
}

var integerDigits = map[rules.TypeKind]int{rules.TypeTinyInt: 3, rules.TypeSmallInt: 5, rules.TypeInt: 10, rules.TypeBigInt: 20}

// asDecimal is the decimal type that Spark gives an exact number.
func asDecimal(t rules.Type) rules.Type {
	if isIntegral(t) {
		return decimalType(integerDigits[t.Kind], 0)
	}
	return t
}

func wholeDigits(t rules.Type) int { return t.Precision - t.Scale }

// widerType is the type that Spark brings two values to. With promote, text takes the other's type.
func widerType(a, b rules.Type, promote bool) (rules.Type, bool) {
	switch {
	case sameType(a, b) || b.Kind == rules.TypeVoid:
		return a, true
	case a.Kind == rules.TypeVoid:
		return b, true
	case isNumber(a) && isNumber(b):
		return widerNumber(a, b), true
	case isTime(a) && isTime(b):
		if a.Kind == rules.TypeTimestamp || b.Kind == rules.TypeTimestamp {
			return timestampType, true
		}
		return ntzType, true
	case promote && a.Kind == rules.TypeString:
		return promotedText(b)
	case promote && b.Kind == rules.TypeString:
		return promotedText(a)
	case a.Kind != b.Kind:
		return a, false
	case a.Kind == rules.TypeInterval:
		return widerInterval(a, b)
	default:
		return widerNested(a, b, promote)
	}
}

func widerNumber(a, b rules.Type) rules.Type {
	switch {
	case isFloating(a) || isFloating(b):
		return doubleType
	case isIntegral(a) && isIntegral(b) && integerBits[a.Kind] > integerBits[b.Kind]:
		return a
	case isIntegral(a) && isIntegral(b):
		return b
	}
	a, b = asDecimal(a), asDecimal(b)
	whole := max(wholeDigits(a), wholeDigits(b))
	scale := min(max(a.Scale, b.Scale), maxPrecision-whole)
	return decimalType(whole+scale, scale)
}

func promotedText(other rules.Type) (rules.Type, bool) {
	switch {
	case isIntegral(other):
		return bigintType, true
	case isNumber(other):
		return doubleType, true
	default:
		return other, isTime(other) || isKind(other, rules.TypeBoolean, rules.TypeBinary)
	}
}

func widerNested(a, b rules.Type, promote bool) (rules.Type, bool) {
	if a.Kind == rules.TypeStruct {
		wider := rules.Type{Kind: rules.TypeStruct}
		ok := slices.EqualFunc(a.Fields, b.Fields, func(x, y rules.Column) bool {
			t, ok := widerType(x.Type, y.Type, promote)
			wider.Fields = append(wider.Fields, rules.Column{Name: x.Name, Type: t})
			return ok && strings.EqualFold(x.Name, y.Name)
		})
		return wider, ok
	}
	element, ok := widerType(*a.Element, *b.Element, promote)
	if a.Kind == rules.TypeArray {
		return arrayOf(element), ok
	}
	key, keysFit := widerType(*a.Key, *b.Key, false)
	return mapOf(key, element), ok && keysFit
}

// common casts values to their widest type.
func (c *compiler) common(values []value, promote bool) ([]value, rules.Type) {
	t := voidType
	for _, v := range values {
		t = c.wider(t, v.typ, promote)
	}
	return lists.Map(values, func(v value) value { return c.cast(v, t) }), t
}

func (c *compiler) wider(a, b rules.Type, promote bool) rules.Type {
	t, ok := widerType(a, b, promote)
	if !ok {
		panic(c.fail(Mismatch, "%s cannot mix %s and %s", c.subject, a, b))
	}
	return t
}
