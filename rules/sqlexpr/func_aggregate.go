package sqlexpr

import (
	"slices"
	"strings"

	"dqstudio/rules"
)

func aggregateFunctions() family {
	statistic := func(name string) function { return function{takes: takes(double), sql: name + "($1)"} }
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
		"sum":                    {takes: takes(number), build: func(k *call) value { return k.sum(k.args[0], false) }},
		"try_sum":                {takes: takes(number), build: func(k *call) value { return k.sum(k.args[0], true) }},
		"avg mean try_avg":       {takes: takes(number), build: average},
		"bool_and every":         {takes: takes(boolean), sql: "bool_and($1)"},
		"bool_or some any":       {takes: takes(boolean), sql: "bool_or($1)"},
		"stddev stddev_samp std": statistic("stddev_samp"), "stddev_pop": statistic("stddev_pop"),
		"variance var_samp": statistic("var_samp"), "var_pop": statistic("var_pop"),
		"covar_pop": ofPairs("covar_pop"), "covar_samp": ofPairs("covar_samp"), "corr": ofPairs("corr"),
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
		"collect_list array_agg collect_set": {takes: takes(anything), build: func(k *call) value {
			t := arrayOf(k.args[0].typ)
			list := k.present(k.args[0]).aggregate(t, "array_agg("+optional(k.node.Name == "collect_set", "DISTINCT ")+"$1)", k.args[0])
			return k.sql(t, "coalesce($1, CAST(ARRAY[] AS "+k.typeName(t)+"))", list)
		}},
	}
}

var ignoresNulls = wordSet("first first_value any_value last last_value lag lead nth_value")

// enterAggregate checks where an aggregate or a window stands and compiles its clauses. Until the
// function that it returns is called, what is compiled is its argument.
func (k *call) enterAggregate(f function) func() {
	e, own := k.node, hasAggregate
	if e.Over != nil {
		own = hasWindow
	}
	switch {
	case k.barred.has(own):
		panic(k.fail(Mismatch, "%s cannot stand in %s", k.subject, k.place))
	case e.Over == nil && f.role == windowRole:
		panic(k.fail(Mismatch, "%s needs OVER (ORDER BY …)", k.subject))
	case e.Over != nil && e.Distinct:
		panic(k.fail(Mismatch, "Spark has no DISTINCT in a window: try size(collect_set(…) OVER (…))"))
	case e.IgnoreNulls && !ignoresNulls[e.Name]:
		panic(k.fail(Mismatch, "%s takes no IGNORE NULLS", k.subject))
	case len(e.WithinGroup) > 0 && e.Name != "percentile_cont" && e.Name != "percentile_disc":
		panic(k.unsupported(k.subject + " WITHIN GROUP"))
	}
	leave, regroup := k.within(k.subject, hasWindow|own), func() {}
	if e.Over != nil {
		k.over = k.window(e.Over, f.role == windowRole)
	} else {
		k.grouping = k.selectFrame().grouping
		regroup = set(&k.selectFrame().grouping, nil)
	}
	if e.Filter != nil {
		k.filter = k.condition(e.Filter)
	}
	return func() { regroup(); leave() }
}

// aggregate is one call of an engine's aggregate or window function, with the clauses of Spark's.
func (k *call) aggregate(t rules.Type, template string, args ...value) value {
	if k.postgres && k.node.Over != nil && (strings.Contains(template, "DISTINCT") || strings.Contains(template, "ORDER BY")) {
		panic(k.unsupported(k.subject + " as a window"))
	}
	if k.node.Distinct && !strings.Contains(template, "DISTINCT") {
		if !strings.HasSuffix(template, "($1)") {
			panic(k.unsupported(k.subject + " with DISTINCT"))
		}
		template = strings.Replace(template, "(", "(DISTINCT ", 1)
	}
	v := k.sql(t, template, args...)
	if !isCall(template) {
		v.sql = v.sql[1 : len(v.sql)-1]
	}
	v = k.made(t, v.sql+optional(k.filter.sql != "", " FILTER (WHERE "+k.filter.sql+")")+k.over.sql, v, k.filter, k.over)
	v.traits &^= fallible
	switch {
	case k.node.Over != nil:
		return v.with(hasWindow)
	case k.grouping != nil:
		return k.grouping.aggregate(v)
	default:
		return v.with(hasAggregate)
	}
}

// present is the call without the rows where v is NULL.
func (k call) present(v value) *call {
	kept := k.sql(booleanType, "$1 IS NOT NULL", v)
	if k.filter.sql != "" {
		kept = k.logic(OpAnd, []value{k.filter, kept})
	}
	k.filter = kept
	return &k
}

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
	return k.aggregate(x.typ, name+"($1)", k.ordered(x))
}

func (k *call) sum(x value, try bool) value {
	switch {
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
	if !x.is(rules.TypeDecimal) {
		return k.aggregate(doubleType, "avg($1)", k.cast(x, doubleType))
	}
	rows := k.spark("CAST(nullif($1, 0) AS DECIMAL(20,0))", k.aggregate(bigintType, "count($1)", x))
	t := decimalType(min(x.typ.Precision+4, maxPrecision), min(x.typ.Scale+4, maxPrecision))
	return k.decimalQuotient(k.sum(x, false), rows, t, k.node.Name == "try_avg")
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
