package sqlexpr

import (
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

func aggregateFunctions() family {
	statistic := func(name string) function {
		return function{takes: takes(double), build: func(k *call) value { return k.spread(name) }}
	}
	ofPairs := func(name string) function { return function{takes: takes(double, double), sql: name + "($1, $2)"} }
	return family{
		"count": {takes: takes(anything.oneOrMore()), build: count},
		"count_if": {takes: takes(boolean), build: func(k *call) value {
			return k.aggregate(bigintType, "count(CASE WHEN $1 THEN 1 END)", k.args[0])
		}},
		// The exact count is within any error that was asked for.
		"approx_count_distinct": {takes: takes(anything, double.maybe()), build: func(k *call) value {
			return k.aggregate(bigintType, "count(DISTINCT $1)", k.args[0])
		}},
		"min max":                {takes: takes(anything), build: extreme},
		"sum":                    {takes: takes(summable), build: func(k *call) value { return k.sum(k.args[0], false) }},
		"try_sum":                {takes: takes(number), build: func(k *call) value { return k.sum(k.args[0], true) }},
		"avg mean try_avg":       {takes: takes(summable), build: average},
		"bool_and every":         {takes: takes(boolean), sql: "bool_and($1)"},
		"bool_or some any":       {takes: takes(boolean), sql: "bool_or($1)"},
		"stddev stddev_samp std": statistic("stddev_samp"), "stddev_pop": statistic("stddev_pop"),
		"variance var_samp": statistic("var_samp"), "var_pop": statistic("var_pop"),
		"covar_pop": ofPairs("covar_pop"), "covar_samp": ofPairs("covar_samp"),
		"corr": {takes: takes(double, double), build: func(k *call) value {
			of := func(name string) value { return k.aggregate(doubleType, name+"($1, $2)", k.args...) }
			rows, spread := of("regr_count"), k.spark("$1 * $2", of("regr_sxx"), of("regr_syy"))
			return k.guard(k.sql(booleanType, "$1 > 1 AND $2 = 0", rows, spread), "a column that does not vary has no correlation",
				k.sql(doubleType, "CASE WHEN $1 > 1 THEN $2 END", rows, of("corr")))
		}},
		"skewness kurtosis": {takes: takes(double), build: shape},
		"median":            {takes: takes(double), build: func(k *call) value { return k.quantile("cont", k.args[0], k.spark("0.5D")) }},
		"percentile":        {takes: takes(double, anything), build: func(k *call) value { return k.quantile("cont", k.args[0], k.args[1]) }},
		"percentile_approx approx_percentile": {takes: takes(anything, anything, long.maybe()), build: func(k *call) value {
			if !isTime(k.args[0].typ) {
				k.args[0] = k.coerce(k.args[0], number)
			}
			return k.quantile("disc", k.args[0], k.args[1])
		}},
		"percentile_cont percentile_disc": {takes: takes(anything), build: func(k *call) value {
			if keys := k.node.WithinGroup; len(keys) != 1 || keys[0].Descending {
				panic(k.unsupported(k.subject + " without WITHIN GROUP and one ascending key"))
			}
			return k.quantile(strings.TrimPrefix(k.node.Name, "percentile_"), k.coerce(k.expr(k.node.WithinGroup[0].X), double), k.args[0])
		}},
		"mode": {takes: takes(anything), build: func(k *call) value {
			return k.aggregate(k.args[0].typ, k.pick("mode($1)", "mode() WITHIN GROUP (ORDER BY $1)"), k.args[0])
		}},
		"first first_value any_value last last_value": {takes: takes(anything, boolean.or("false")), build: firstOrLast},
		"max_by min_by": {takes: takes(anything, anything), build: func(k *call) value {
			if k.postgres {
				order := k.orderBy([]SortKey{{Descending: k.node.Name == "max_by", NullsLast: true}}, []value{{sql: "$2", typ: k.args[1].typ}})
				return k.element(k.present(k.args[1]).aggregate(arrayOf(k.args[0].typ), "array_agg($1 "+order+")", k.args...), k.integer(1))
			}
			return k.aggregate(k.args[0].typ, "arg_"+k.node.Name[:3]+"_null($1, $2)", k.args[0], k.ordered(k.args[1]))
		}},
		"listagg string_agg": {takes: takes(textOrBytes, text.or("NULL")), build: listAggregate},
		"collect_list array_agg collect_set": {takes: takes(anything), build: func(k *call) value {
			t := arrayOf(k.args[0].typ)
			list := k.present(k.args[0]).aggregate(t, "array_agg("+optional(k.node.Name == "collect_set", "DISTINCT ")+"$1)", k.args[0])
			return k.sql(t, "coalesce($1, CAST(ARRAY[] AS "+k.typeName(t)+"))", list)
		}},
	}
}

var summable = kept(number.name, func(t rules.Type) bool { return isNumber(t) || isDayTime(t) }, doubleType)

func count(k *call) value {
	if len(k.args) == 1 {
		if _, constant := k.args[0].constant(); constant && !k.node.Distinct {
			return k.aggregate(bigintType, "count(*)")
		}
		return k.aggregate(bigintType, "count($1)", k.args[0])
	}
	row := k.sql(voidType, "ROW($1)", k.list(k.args, ", "))
	for _, arg := range k.args {
		k = k.present(arg)
	}
	return k.aggregate(bigintType, "count($1)", row)
}

func extreme(k *call) value {
	x, name := k.args[0], k.node.Name
	if x.is(rules.TypeBoolean) {
		name = strings.NewReplacer("min", "bool_and", "max", "bool_or").Replace(name)
	}
	if x.is(rules.TypeBinary) && k.postgres {
		panic(k.unsupported(k.subject + " of binary values"))
	}
	return k.aggregate(x.typ, name+"($1)", k.ordered(x))
}

func (k *call) sum(x value, try bool) value {
	switch {
	case x.is(rules.TypeInterval):
		total := k.microsInterval(k.sum(k.micros(x), try))
		total.typ = x.typ
		return total
	case isFloating(x.typ):
		return k.aggregate(doubleType, "sum($1)", k.cast(x, doubleType))
	case isIntegral(x.typ):
		return k.narrow(k.aggregate(bigintType, "sum($1)", x), bigintType, try)
	default:
		t := decimalType(min(x.typ.Precision+10, maxPrecision), x.typ.Scale)
		return k.narrow(k.aggregate(t, "sum($1)", x), t, try)
	}
}

func average(k *call) value {
	x := k.args[0]
	if x.is(rules.TypeInterval) {
		return k.spark("$1 / nullif($2, 0)", k.sum(x, false), k.aggregate(bigintType, "count($1)", x))
	}
	if !x.is(rules.TypeDecimal) {
		return k.aggregate(doubleType, "avg($1)", k.cast(x, doubleType))
	}
	rows := k.spark("CAST(nullif($1, 0) AS DECIMAL(20,0))", k.aggregate(bigintType, "count($1)", x))
	t := decimalType(min(x.typ.Precision+4, maxPrecision), min(x.typ.Scale+4, maxPrecision))
	return k.decimalQuotient(k.sum(x, false), rows, t, k.node.Name == "try_avg")
}

// spread is a variance or a standard deviation.
func (k *call) spread(name string) value {
	of := func(name string) value { return k.aggregate(doubleType, name+"($1)", k.args[0]) }
	if !k.postgres {
		return of(name)
	}
	// Postgres leaves a trace of rounding where all values are the same.
	return k.sql(doubleType, "$1 * CASE WHEN $2 = $3 THEN 0 ELSE 1 END", of(name), of("min"), of("max"))
}

// shape is the skewness or the excess kurtosis of a population.
func shape(k *call) value {
	x, skewness := k.args[0], k.node.Name == "skewness"
	rows := k.aggregate(bigintType, "count($1)", x)
	if !k.postgres {
		template, moment := "CASE WHEN $2 = 0 THEN NULL WHEN isnan($2) THEN $2 WHEN $1 = 2 THEN -2 ELSE $3 END", "kurtosis_pop($1)"
		if skewness {
			template, moment = "CASE WHEN $2 = 0 THEN NULL WHEN isnan($2) THEN $2 WHEN $1 = 2 THEN 0 ELSE $3 * ($1 - 2) / sqrt(CAST($1 AS DOUBLE) * ($1 - 1)) END", "skewness($1)"
		}
		return k.sql(doubleType, template, rows, k.aggregate(doubleType, "var_pop($1)", x), k.aggregate(doubleType, moment, k.sql(doubleType, "CASE WHEN isfinite($1) THEN $1 END", x)))
	}
	// Sums of powers are exact in Postgres's numbers, so nothing is lost by subtracting them.
	exact := k.sql(doubleType, "CAST(CAST($1 AS text) AS numeric)", x)
	sums := []value{k.sql(doubleType, "CAST($1 AS numeric)", rows)}
	for power := 1; power <= 4; power++ {
		sums = append(sums, k.aggregate(doubleType, "sum($1)", k.list(slices.Repeat([]value{exact}, power), " * ")))
	}
	const spread = "nullif($1 * $3 - $2 * $2, 0)"
	template := "($1 * $1 * $1 * $5 - 4 * $1 * $1 * $2 * $4 + 6 * $1 * $2 * $2 * $3 - 3 * $2 * $2 * $2 * $2) / " + spread + " / " + spread + " - 3"
	if skewness {
		template = "($1 * $1 * $4 - 3 * $1 * $2 * $3 + 2 * $2 * $2 * $2) / " + spread + " / sqrt(" + spread + ")"
	}
	return k.convert(k.sql(doubleType, template, sums...), doubleType)
}

// quantile is "cont", which interpolates, or "disc", which takes the lower of two middle values.
func (k *call) quantile(kind string, x, fractions value) value {
	t := x.typ
	if written, ok := fractions.constant(); ok && isNumber(fractions.typ) {
		if f, _ := strconv.ParseFloat(written, 64); f < 0 || f > 1 {
			panic(k.fail(Mismatch, "%s takes a fraction from 0 to 1", k.subject))
		}
	} else if at := min(len(k.args), 2) - 1; !ok && len(Columns(k.written()[at])) > 0 {
		panic(k.fail(Mismatch, "%s takes a constant fraction", k.subject))
	}
	if fractions.is(rules.TypeArray) {
		t, fractions = arrayOf(t), k.cast(fractions, arrayOf(doubleType))
	} else {
		fractions = k.coerce(fractions, double)
	}
	return k.aggregate(t, k.pick("quantile_"+kind+"($1, $2)", "percentile_"+kind+"($2) WITHIN GROUP (ORDER BY $1)"), x, fractions)
}

func firstOrLast(k *call) value {
	x, name := k.args[0], "first"
	if strings.HasPrefix(k.node.Name, "last") {
		name = "last"
	}
	skipNulls := k.node.IgnoreNulls || k.constantText(1, "a choice about NULLs") == "true"
	if k.node.Over != nil {
		if k.filter.sql != "" {
			panic(k.unsupported(k.subject + " with both FILTER and OVER"))
		}
		return k.aggregate(x.typ, name+"_value($1"+k.nullsClause(skipNulls)+")", x)
	}
	if skipNulls {
		k = k.present(x)
	}
	if !k.postgres {
		return k.aggregate(x.typ, name+"($1)", x)
	}
	all := k.aggregate(arrayOf(x.typ), "array_agg($1)", x)
	if name == "first" {
		return k.element(all, k.integer(1))
	}
	return k.element(all, k.sql(intType, "cardinality($1)", all))
}

func listAggregate(k *call) value {
	x, separator, order := k.ordered(k.args[0]), "", k.node.WithinGroup
	if !k.args[1].isNull() && len(k.node.Args) > 1 {
		separator = k.constantText(1, "a separator")
	}
	keys := lists.Map(order, func(key SortKey) value { return k.expr(key.X) })
	switch {
	case x.is(rules.TypeBinary) || k.node.Over != nil:
		panic(k.unsupported(k.subject + " of binary values or as a window"))
	case k.node.Distinct && slices.ContainsFunc(keys, func(key value) bool { return key.sql != k.args[0].sql }):
		panic(k.unsupported(k.subject + " with DISTINCT, in the order of anything but its text,"))
	}
	return k.aggregate(stringType, "string_agg("+optional(k.node.Distinct, "DISTINCT ")+"$1, $2 $3)", x, k.text(separator), k.made(voidType, k.orderBy(order, keys), keys...))
}
