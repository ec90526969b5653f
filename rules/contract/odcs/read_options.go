package odcs

import (
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/sqlexpr"
)

var optionKeys = strings.Fields(`pattern minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength format multipleOf
	minItems maxItems uniqueItems required enum`)

func (r *reader) typeOptions(o *object, property rules.Value, on contract.Path) {
	options := property.Get("logicalTypeOptions")
	add := func(suffix, key string, promise contract.Promise) {
		o.add(on, suffix, key, options.Get(key).Line, promise)
	}
	if options.IsSet() && options.Kind != rules.MapValue {
		o.add(on, "options", "logicalTypeOptions", options.Line, r.Broken(options, "logicalTypeOptions must hold keys and values, such as minimum: 0"))
	}
	if pattern := options.Get("pattern"); pattern.IsSet() {
		add("invalid_pattern", "pattern", r.Pattern(pattern))
	}
	r.valueBounds(o, options, on)
	r.sizeBounds(o, options, on, contract.OfLength, "Length", rangeNames{"invalid_length", "too_short", "too_long"})
	r.sizeBounds(o, options, on, contract.OfItems, "Items", rangeNames{"invalid_item_count", "too_few_items", "too_many_items"})
	if format := options.Get("format"); format.IsSet() {
		suffix, promise := formatPromise(strings.ToLower(property.Get("logicalType").Text), format.String(), on)
		add(suffix, "format", promise)
	}
	if step := options.Get("multipleOf"); step.IsSet() {
		add("not_a_multiple", "multipleOf", r.multipleOf(step))
	}
	if r.Flag(options, "uniqueItems", false) {
		add("has_repeated_items", "uniqueItems", distinctItems(nil))
	}
	for _, name := range r.List(options, "required") {
		field := on.With(name.Text)
		if known, ok := o.paths[strings.ToLower(field.String())]; ok {
			field = known
		}
		o.add(field, "is_null", "required", name.Line, contract.Present{})
	}
	for _, field := range options.Fields {
		switch {
		case slices.Contains(optionKeys, field.Key):
		case field.Key == "minProperties" || field.Key == "maxProperties":
			add(field.Key, field.Key, r.propertyCount(field, property))
		case field.Key == "timezone" || field.Key == "defaultTimezone":
			add(field.Key, field.Key, contract.Note{Text: field.Value.String(), Reason: "times without a zone are read as UTC"})
		default:
			r.Warn(field.Value.Line, "the option %s is not known, so it is not evaluated", field.Key)
			add(field.Key, field.Key, contract.Unsupported{Text: field.Value.String(), Reason: "ODCS has no such option"})
		}
	}
}

// rangeNames end the name of a range with both bounds, with only the lower, and with only the upper.
type rangeNames struct{ both, low, high string }

func (o *object) addRange(on contract.Path, names rangeNames, origin string, bounds contract.Range) {
	switch line := max(bounds.Min.Value.Line, bounds.Max.Value.Line); {
	case bounds.Min.IsSet() && bounds.Max.IsSet():
		o.add(on, names.both, origin, line, bounds)
	case bounds.Min.IsSet():
		o.add(on, names.low, origin, line, bounds)
	case bounds.Max.IsSet():
		o.add(on, names.high, origin, line, bounds)
	}
}

// valueBounds reads both forms of exclusiveMinimum: a flag on minimum in 3.0, and a bound in 3.1.
func (r *reader) valueBounds(o *object, options rules.Value, on contract.Path) {
	end := func(inclusive, exclusive string) (bound, extra contract.Bound) {
		plain, strict := options.Get(inclusive), options.Get(exclusive)
		for _, written := range []rules.Value{plain, strict} {
			if written.IsSet() && !written.IsScalar() {
				o.add(on, inclusive, inclusive, written.Line, r.Broken(written, "a bound must be a number or a date"))
				return bound, extra
			}
		}
		if strict.Kind == rules.BoolValue || !strict.IsSet() {
			return contract.BoundOf(plain, strict.IsTrue()), extra
		}
		return contract.BoundOf(strict, true), contract.BoundOf(plain, false)
	}
	low, otherLow := end("minimum", "exclusiveMinimum")
	high, otherHigh := end("maximum", "exclusiveMaximum")
	format := options.Get("format").Text
	if !strings.Contains(format, "yy") || strings.HasPrefix(format, "yyyy-MM-dd") {
		format = ""
	}
	names := rangeNames{"out_of_range", "below_minimum", "above_maximum"}
	o.addRange(on, names, "logicalTypeOptions", contract.Range{Of: contract.OfValue, Min: low, Max: high, Format: format})
	o.addRange(on, names, "logicalTypeOptions", contract.Range{Of: contract.OfValue, Min: otherLow, Max: otherHigh, Format: format})
}

func (r *reader) sizeBounds(o *object, options rules.Value, on contract.Path, of contract.Quantity, word string, names rangeNames) {
	end := func(key string) contract.Bound {
		size, ok := contract.Number(options.Get(key))
		if size.IsSet() && !ok {
			o.add(on, key, key, size.Line, r.Broken(size, "%s must be a whole number", key))
			return contract.Bound{}
		}
		return contract.Bound{Value: size}
	}
	o.addRange(on, names, "logicalTypeOptions", contract.Range{Of: of, Min: end("min" + word), Max: end("max" + word)})
}

func (r *reader) multipleOf(written rules.Value) contract.Promise {
	step, _ := contract.Number(written)
	if size, ok := step.Number(); !ok || size <= 0 {
		return r.Broken(written, "multipleOf must be a number above 0")
	}
	sql := contract.Subject + " % " + step.Text + " = 0"
	if step.Kind == rules.FloatValue { // In binary, 0.3 is no multiple of 0.1.
		sql = "CAST(" + contract.Subject + " AS DECIMAL(38,10)) % CAST('" + step.Text + "' AS DECIMAL(28,10)) = 0"
	}
	return contract.Condition{Aspect: "multipleOf", SQL: sql, Words: "is a multiple of " + step.Text}
}

// propertyCount counts a map's entries, or the fields of an object that are not NULL.
func (r *reader) propertyCount(option rules.Field, property rules.Value) contract.Promise {
	limit, ok := contract.Number(option.Value)
	if !ok {
		return r.Broken(option.Value, "%s must be a whole number", option.Key)
	}
	var terms []string
	for _, field := range property.Get("properties").Items {
		terms = append(terms, "if("+contract.Subject+"."+sqlexpr.QuoteName(physicalName(field))+" IS NULL, 0, 1)")
	}
	if len(terms) == 0 || strings.HasPrefix(strings.ToLower(property.Get("physicalType").Text), "map") {
		terms = []string{"size(" + contract.Subject + ")"}
	}
	op, words := " >= ", "has at least "
	if option.Key == "maxProperties" {
		op, words = " <= ", "has at most "
	}
	return contract.Condition{Aspect: option.Key, SQL: contract.Subject + " IS NULL OR " + strings.Join(terms, " + ") + op + limit.Text, Words: words + limit.Text + " properties"}
}

// formatFunctions are the formats of text that the catalogue has a check for.
var formatFunctions = map[string]string{
	"email": "is_valid_email", "uuid": "is_valid_uuid", "ipv4": "is_valid_ipv4_address", "ipv6": "is_valid_ipv6_address",
	"date": "is_valid_date", "date-time": "is_valid_timestamp",
}

var formatPatterns = map[string]struct{ words, regex string }{
	"uri":      {"is a URI", `^[A-Za-z][A-Za-z0-9+.-]*:[^\s]*$`},
	"url":      {"is a URL", `^[A-Za-z][A-Za-z0-9+.-]*://[^\s]+$`},
	"hostname": {"is a host name", `^[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?(\.[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?)*\.?$`},
	"byte":     {"is Base64", `^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$`},
}

// integerFormats gives the least and the greatest value of each width.
var integerFormats = map[string][2]string{
	"i8": {"-128", "127"}, "i16": {"-32768", "32767"}, "i32": {"-2147483648", "2147483647"}, "i64": {"-9223372036854775808", "9223372036854775807"},
	"u8": {"0", "255"}, "u16": {"0", "65535"}, "u32": {"0", "4294967295"}, "u64": {"0", "18446744073709551615"},
}

func formatPromise(logical, format string, on contract.Path) (suffix string, promise contract.Promise) {
	function, arguments := formatFunctions[format], []rules.Field{{Key: "column", Value: rules.Text(on.SQL())}}
	suffix = "invalid_format"
	if logical == "date" || logical == "timestamp" {
		suffix = "valid_" + logical + "_format"
		if function == "" {
			if err := sqlexpr.CheckTimePattern(format); err != nil {
				return suffix, contract.Unsupported{Text: format, Reason: "the format is not a Java date pattern: " + err.Error()}
			}
			function, arguments = "is_valid_"+logical, append(arguments, rules.Field{Key: logical + "_format", Value: rules.Text(format)})
		}
	}
	pattern, ends := formatPatterns[format], integerFormats[format]
	switch {
	case function != "" && on.InList():
		return suffix, contract.Unsupported{Text: format, Reason: "this format is not checked inside a list"}
	case function != "":
		return suffix, contract.Check{Aspect: "format", Rule: rules.NewRule(function, arguments...)}
	case logical == "time":
		sql := contract.Subject + " IS NULL OR try_to_timestamp(" + contract.Subject + ", " + sqlexpr.QuoteString(format) + ") IS NOT NULL"
		return suffix, contract.Condition{Aspect: "format", SQL: sql, Words: "is a time written as " + format}
	case pattern.regex != "":
		return suffix, contract.Condition{Aspect: "format", SQL: contract.Subject + " RLIKE " + sqlexpr.QuoteString(pattern.regex), Words: pattern.words}
	case ends[0] != "":
		return suffix, contract.Condition{Aspect: "format", SQL: contract.Subject + " BETWEEN " + ends[0] + " AND " + ends[1], Words: "fits in " + format}
	case slices.Contains(strings.Fields("f32 f64 i128 u128 password binary"), format):
		return suffix, contract.Note{Text: format, Reason: "the format says how values are stored or shown, and rules none out"}
	}
	return suffix, contract.Unsupported{Text: format, Reason: "the format " + format + " is not known"}
}
