package sqlexpr

import (
	"strconv"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

func encodingFunctions() family {
	return family{
		"md5":      {takes: takes(bytes), gives: stringType, sql: "md5($1)"},
		"sha1 sha": {takes: takes(bytes), gives: stringType, duckdb: "sha1($1)"},
		"sha2": {takes: takes(bytes, integer), build: func(k *call) value {
			switch bits := k.constantNumber(1, "a length"); bits {
			case 0, 256:
				return k.either(stringType, "sha256($1)", "encode(sha256($1), 'hex')", k.args[0])
			case 224, 384, 512:
				name := "sha" + strconv.Itoa(bits)
				return k.either(stringType, "spark_"+name+"(hex($1))", "encode("+name+"($1), 'hex')", k.args[0])
			}
			return k.null(stringType)
		}},
		"hash":     {takes: takes(anything.oneOrMore()), duckdbOnly: true, build: func(k *call) value { return k.hash("murmur3", intType) }},
		"xxhash64": {takes: takes(anything.oneOrMore()), duckdbOnly: true, build: func(k *call) value { return k.hash("xxhash64", bigintType) }},
		"crc32":    {takes: takes(bytes), gives: bigintType, duckdb: "CAST(spark_crc32(hex($1)) AS BIGINT)"},
		"hex": {takes: takes(anything), build: func(k *call) value {
			if x := k.args[0]; isNumber(x.typ) {
				return k.either(stringType, "hex($1)", "upper(to_hex($1))", k.cast(x, bigintType))
			}
			x := k.args[0]
			if !x.is(rules.TypeBinary) {
				x = k.cast(k.coerce(x, text), binaryType)
			}
			return k.either(stringType, "hex($1)", "upper(encode($1, 'hex'))", x)
		}},
		"unhex": {takes: takes(text), build: func(k *call) value {
			digits := k.spark(`CASE WHEN $1 RLIKE '^[0-9a-fA-F]*\\z' THEN repeat('0', length($1) % 2) || $1 END`, k.args[0])
			return k.either(binaryType, "unhex($1)", "decode($1, 'hex')", digits)
		}},
		// Spark breaks the lines as mail does.
		"base64": {takes: takes(bytes), build: func(k *call) value {
			whole := k.either(stringType, "to_base64($1)", "replace(encode($1, 'base64'), chr(10), '')", k.args[0])
			return k.spark(`rtrim('\r\n', regexp_replace($1, '.{76}', $2))`, whole, k.text("$0\r\n"))
		}},
	}
}

// hash gives package scalar the arguments that are not NULL, each after a letter for how Spark holds it.
func (k *call) hash(name string, t rules.Type) value {
	held := lists.Map(k.args, func(x value) Expr {
		var template string
		switch {
		case x.is(rules.TypeVoid, rules.TypeBoolean, rules.TypeTinyInt, rules.TypeSmallInt, rules.TypeInt):
			template = "'i' || int($1)"
		case x.is(rules.TypeDate):
			template = "'i' || unix_date($1)"
		case isTime(x.typ):
			template = "'l' || unix_micros($1)"
		case x.is(rules.TypeBigInt) || x.is(rules.TypeDecimal) && x.typ.Precision <= 18:
			template = "'l' || replace(string($1), '.')"
		case x.is(rules.TypeFloat):
			template = "'f' || $1"
		case x.is(rules.TypeDouble):
			template = "'d' || $1"
		case x.is(rules.TypeString, rules.TypeBinary):
			template = "'x' || hex($1)"
		default:
			panic(k.unsupported(k.subject + " of " + x.typ.String()))
		}
		return k.spark(template, x).asExpr()
	})
	return k.convert(k.scalar(stringType, name, k.spark("concat_ws(' ', $1)", k.expr(Call("array", held...)))), t)
}
