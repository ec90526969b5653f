package parquet

import "dqstudio/rules"

// From parquet.thrift.
const (
	physicalBoolean = 0
	physicalInt32   = 1
	physicalInt64   = 2
	physicalDouble  = 5
	physicalBytes   = 6
	physicalFixed   = 7

	optional = 1

	convertedUTF8    = 0
	convertedDecimal = 5
	convertedDate    = 6
)

const decimalBytes = 16

var physicalTypes = map[rules.TypeKind]int{
	rules.TypeBoolean: physicalBoolean, rules.TypeInt: physicalInt32, rules.TypeBigInt: physicalInt64,
	rules.TypeDouble: physicalDouble, rules.TypeDecimal: physicalFixed, rules.TypeString: physicalBytes,
	rules.TypeDate: physicalInt32, rules.TypeTimestamp: physicalInt64, rules.TypeTimestampNTZ: physicalInt64,
}

func schemaElements(columns []rules.Column) [][]byte {
	elements := [][]byte{record{}.binary(4, []byte("schema")).i32(5, len(columns)).end()}
	for _, column := range columns {
		elements = append(elements, schemaElement(column).end())
	}
	return elements
}

func schemaElement(column rules.Column) record {
	kind := column.Type.Kind
	element := record{}.i32(1, physicalTypes[kind])
	if kind == rules.TypeDecimal {
		element = element.i32(2, decimalBytes)
	}
	element = element.i32(3, optional).binary(4, []byte(column.Name))
	switch kind {
	case rules.TypeString:
		return element.i32(6, convertedUTF8)
	case rules.TypeDate:
		return element.i32(6, convertedDate)
	case rules.TypeDecimal:
		return element.i32(6, convertedDecimal).i32(7, column.Type.Scale).i32(8, column.Type.Precision)
	case rules.TypeTimestamp, rules.TypeTimestampNTZ:
		microseconds := record{}.nested(2, record{})
		return element.nested(10, record{}.nested(8, record{}.flag(1, kind == rules.TypeTimestamp).nested(2, microseconds)))
	default:
		return element
	}
}
