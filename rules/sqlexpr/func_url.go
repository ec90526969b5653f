package sqlexpr

import "strings"

func urlFunctions() family {
	return family{
		"parse_url try_parse_url": {takes: takes(text, text, text.maybe()), duckdbOnly: true, build: parseURL},
		"url_decode try_url_decode": {takes: takes(text), duckdbOnly: true, build: func(k *call) value {
			return k.orRaiseUnlessTry(k.args[0], "a value has a malformed % escape", func(x value) value { return k.scalar(stringType, "url_decode", x) })
		}},
	}
}

// orRaiseUnlessTry is orRaise for a function that has a twin named try_…, which gives NULL.
func (k *call) orRaiseUnlessTry(v value, message string, convert func(value) value) value {
	if strings.HasPrefix(k.node.Name, "try_") {
		return convert(v)
	}
	return k.orRaise(v, message+"; try_"+k.node.Name+" gives NULL instead", convert)
}

func parseURL(k *call) value {
	name := k.constantText(1, "a part")
	if name == "" || len(k.args) == 3 && name != "QUERY" {
		return k.null(stringType)
	}
	url := k.args[0]
	if k.node.Name == "parse_url" {
		url = k.orRaiseUnlessTry(url, "a value is no URL", func(x value) value { return k.scalar(stringType, "url_part", x, k.text("")) })
	}
	part := k.scalar(stringType, "url_part", url, k.args[1])
	if len(k.args) == 2 {
		return part
	}
	// To Spark, the key is a regular expression.
	return k.spark("get(regexp_extract_all($1, $2, 2), 0)", part, k.text("(&|^)"+k.constantText(2, "a key")+"=([^&]*)"))
}
