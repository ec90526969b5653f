package check

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

const aggregateGroup = "Counts and totals"

// measures lists DQX's aggregates with the words for each.
var measures = []struct{ name, words string }{
	{"count", "the number of values in"}, {"sum", "the total of"}, {"avg", "the average of"},
	{"min", "the lowest"}, {"max", "the highest"}, {"count_distinct", "the number of different values in"},
	{"approx_count_distinct", "the number of different values in"}, {"count_if", "the number of rows with"},
	{"median", "the median of"}, {"mode", "the commonest"},
	{"percentile", "a percentile of"}, {"approx_percentile", "a percentile of"},
	{"stddev", "the standard deviation of"}, {"stddev_pop", "the standard deviation of"}, {"stddev_samp", "the standard deviation of"},
	{"variance", "the variance of"}, {"var_pop", "the variance of"}, {"var_samp", "the variance of"},
	{"skewness", "the skewness of"}, {"kurtosis", "the kurtosis of"},
}

var (
	measuredColumn = Param{Name: "column", Label: "Column", Kind: KindColumn, Required: true, Star: true, Help: "The column to measure, or * to count the rows themselves."}
	aggregateLimit = required("limit", "Limit", KindLimit, "A number, a date or a column.")
	aggregateExtra = optional("aggr_params", "Settings of the measure", KindMap, "A percentile needs one, such as {percentile: 0.95}. Leave it empty for other measures.").advanced()
	functionName   = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

func aggregateType(byDefault string) Param {
	p := Param{Name: "aggr_type", Label: "Measure", Kind: KindChoice, Help: "What to work out from the column.", Default: rules.Text(byDefault), anyCase: true, anyChoice: true}
	for _, measure := range measures {
		p.Choices = append(p.Choices, measure.name)
	}
	return p
}

var aggregateChecks = []*Func{
	aggregateCheck("is_aggr_not_less_than", "A count or total is at least", "is at least", "less_than", comparingMeasure("$1 < $2")),
	aggregateCheck("is_aggr_not_greater_than", "A count or total is at most", "is at most", "greater_than", comparingMeasure("$1 > $2")),
	aggregateCheck("is_aggr_equal", "A count or total equals", "is exactly", "not_equal_to",
		func(b *binder) sqlexpr.Expr { return sqlexpr.Not(b.equal("measure", "limit")) }, absTolerance, relTolerance),
	aggregateCheck("is_aggr_not_equal", "A count or total does not equal", "is other than", "equal_to",
		func(b *binder) sqlexpr.Expr { return b.equal("measure", "limit") }, absTolerance, relTolerance),
	{
		Name: "aggr_matches_dataset", Title: "A count or total matches another table's", Group: aggregateGroup, Dimension: rules.Accuracy,
		Summary: "A measure is the same here as in another table. If not, all rows of the table or group fail. Missing values are not measured.",
		Params: []Param{
			measuredColumn, aggregateType("count"), refTable,
			{Name: "ref_column", Label: "Its column", Kind: KindColumn, OfReference: true, Star: true, Help: "Needed only if the column has another name there.", clause: " (as {ref_column})"},
			groupBy,
			optional("ref_group_by", "Its groups", KindColumnNames, "Needed only if the columns have other names there.").ofReference().advanced(),
			refDataFrame, aggregateExtra, absTolerance, relTolerance, rowFilter,
			optional("ref_row_filter", "Measure only its rows where", KindCondition, "Other rows of the other table are left out.").ofReference().advanced().saying(", counting there only rows where {ref_row_filter}"),
		},
		wording: wording{says: "{measure} is the same as in {reference}", message: "{measure} is {=measure} here, but {=theirs} in {reference}"},
		name:    func(a arguments) string { return a.measureName() + a.groupName() + "_not_equal_to_upstream_limit" },
		validate: func(a arguments) rules.Problems {
			problems := slices.Concat(a.needsReference(), validateMeasure(a))
			if a.has("ref_group_by") {
				problems = append(problems, a.needsPairs("group_by", "ref_group_by")...)
			}
			return problems
		},
		ofTable: ungrouped,
		fails:   failsUpstreamMeasure,
	},
}

func aggregateCheck(name, title, relation, opposite string, fails func(*binder) sqlexpr.Expr, tolerances ...Param) *Func {
	return &Func{
		Name: name, Title: title, Group: aggregateGroup, Dimension: rules.Accuracy,
		Summary: "A count, total, average or other measure " + relation + " a limit. If not, all rows of the table or group fail. Missing values are not measured.",
		Params:  slices.Concat([]Param{measuredColumn, aggregateType("count"), aggregateLimit}, tolerances, []Param{groupBy, aggregateExtra, rowFilter}),
		wording: wording{
			says:    "{measure} " + relation + " {limit}",
			message: "{measure} is {=measure}, but it must be " + strings.TrimPrefix(relation, "is ") + " {=limit}",
		},
		name:     func(a arguments) string { return a.measureName() + a.groupName() + "_" + opposite + "_limit" },
		validate: validateMeasure,
		ofTable:  ungrouped,
		fails: func(b *binder) sqlexpr.Expr {
			b.showMeasure()
			return fails(b)
		},
	}
}

func ungrouped(a arguments) bool { return !a.has("group_by") }

func comparingMeasure(template string) func(*binder) sqlexpr.Expr {
	return func(b *binder) sqlexpr.Expr { return sqlexpr.Build(template, b.comparable("measure", "limit")...) }
}

func (a arguments) measureName() string {
	return strings.TrimLeft(a.fill("{column}_")+strings.ToLower(a.text("aggr_type")), "_")
}

func (a arguments) groupName() string {
	if !a.has("group_by") {
		return ""
	}
	return "_group_by_" + keptName(a.value("group_by").Strings()...)
}

func (a arguments) measureTerm() rules.Sentence {
	kind := a.text("aggr_type")
	if a.text("column") == "*" && kind == "count_distinct" {
		return words("the number of different rows")
	} else if a.text("column") == "*" {
		return words("the number of rows")
	}
	text := "the " + kind + " of"
	for _, measure := range measures {
		if measure.name == kind {
			text = measure.words
		}
	}
	if share := a.value("aggr_params").Get("percentile"); share.IsSet() {
		text = "the " + share.String() + " quantile of"
	}
	return slices.Concat(words(text+" "), a.term("column"))
}

func validateMeasure(a arguments) rules.Problems {
	kind := a.text("aggr_type")
	share, hasShare := a.value("aggr_params").Get("percentile").Number()
	switch {
	case !functionName.MatchString(kind):
		return problem(argumentField("aggr_type"), "must be the name of a measure, such as count, sum or avg")
	case strings.HasSuffix(kind, "percentile") && (!hasShare || !(share >= 0 && share <= 1)):
		return problem(argumentField("aggr_params"), "a percentile needs a share from 0 to 1, such as {percentile: 0.95}")
	case a.text("column") != "*" && a.text("ref_column") != "*" || kind == "count":
		return nil
	case kind != "count_distinct":
		return problem(argumentField("column"), "* can only be counted: choose a column for %s", kind)
	case a.has("row_filter") || a.Rule.Filter() != "":
		return problem(argumentField("column"), "different rows cannot be counted under a filter: choose a column")
	}
	return nil
}

// aggregate is the rule's measure of a value, over the rows that meet a condition. A nil value
// stands for the whole row. Other rows still form their groups, so an empty group counts 0.
func (b *binder) aggregate(of Relation, value, among sqlexpr.Expr) Named {
	kind := strings.ToLower(b.text("aggr_type"))
	b.test.Field = argumentField("aggr_type")
	if value == nil && kind == "count_distinct" {
		var columns []sqlexpr.Expr
		for _, column := range of.Columns() {
			columns = append(columns, sqlexpr.Column(column.Name))
		}
		return Named{"measure", &sqlexpr.FuncCall{Name: "count", Distinct: true, Args: columns}}
	}
	value = cmp.Or(value, sqlexpr.Int(1))
	if among != nil {
		value = sqlexpr.Build("CASE WHEN $1 THEN $2 END", among, value)
	}
	if kind == "count_distinct" {
		return named("measure", "count(DISTINCT $1)", value)
	}
	operands := []sqlexpr.Expr{value}
	settings := b.value("aggr_params")
	for _, setting := range slices.Backward(settings.Sorted().Fields) { // percentile, then accuracy
		operand, err := literal(setting.Value)
		if err != nil {
			b.refuse(argumentField("aggr_params"), err)
			break
		}
		operands = append(operands, operand)
	}
	return Named{"measure", sqlexpr.Call(kind, operands...)}
}

// showMeasure binds "measure" to the measure of the judged row's group.
func (b *binder) showMeasure() {
	groups := b.exprs("group_by")
	measured := b.table.Group(groups, b.aggregate(b.table, b.expr("column"), b.measured()))
	b.show("measure", b.planner.Lookup(measured, Key{groups, true})("measure"))
	b.nameGroup()
}

// nameGroup makes the message say which group the row is in.
func (b *binder) nameGroup() {
	if b.has("group_by") {
		b.message = "for {group_by} {=group_by}, " + b.message
	}
}

func failsUpstreamMeasure(b *binder) sqlexpr.Expr {
	for theirs, ours := range map[string]string{"ref_column": "column", "ref_group_by": "group_by"} {
		if p, _ := b.Func.Param(theirs); !b.has(theirs) && b.has(ours) && b.text(ours) != "*" {
			b.bind(argumentField(theirs), p, b.value(ours))
		}
	}
	if len(b.problems) > 0 {
		return sqlexpr.Null()
	}
	b.showMeasure()
	ourGroups, theirGroups := b.aligned("group_by", "ref_group_by")
	measured := b.other.Group(theirGroups, b.aggregate(b.other, b.expr("ref_column"), b.expr("ref_row_filter")))
	b.show("theirs", b.planner.Lookup(measured, Key{ourGroups, true})("measure"))
	return sqlexpr.Build(differsNullSafely, b.expr("measure"), b.expr("theirs"), b.equal("measure", "theirs"))
}
