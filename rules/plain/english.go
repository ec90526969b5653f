package plain

import (
	"sync"

	"dqstudio/rules/sqlexpr"
)

// The parts of speech, from the largest to the smallest.
const (
	sentences    symbol[statement]        = "sentence"
	statements   symbol[statement]        = "statement"
	demands      symbol[[]clause]         = "demands"
	allOf        symbol[[]clause]         = "allof"
	conditions   symbol[condition]        = "condition"
	suppositions symbol[supposition]      = "supposition"
	clauses      symbol[clause]           = "clause"
	rowsMeant    symbol[condition]        = "rows"
	possessions  symbol[[]possession]     = "possessions"
	features     symbol[possession]       = "feature"
	predicates   symbol[[]link]           = "predicate"
	links        symbol[link]             = "link"
	qualities    symbol[test]             = "quality"
	adjectives   symbol[test]             = "adjective"
	actions      symbol[test]             = "action"
	bounds       symbol[bound]            = "bound"
	comparators  symbol[sqlexpr.Operator] = "comparator"
	columnLists  symbol[[]operand]        = "columns"
	columnPicks  symbol[[]operand]        = "alternatives"
	subjects     symbol[operand]          = "subject"
	operands     symbol[operand]          = "operand"
	products     symbol[operand]          = "product"
	factors      symbol[operand]          = "factor"
	columns      symbol[operand]          = "column"
	columnNames  symbol[operand]          = "name"
	numbers      symbol[operand]          = "number"
	valueLists   symbol[valueList]        = "values"
	literals     symbol[string]           = "literal"
	literalSets  symbol[[]string]         = "literals"
	pieces       symbol[string]           = "piece"
	layouts      symbol[string]           = "layout"
	classes      symbol[string]           = "class"
	classSets    symbol[string]           = "classes"
	regexes      symbol[string]           = "regex"
	dateFormats  symbol[string]           = "dateformat"
	rowNouns     symbol[string]           = "noun"
	knownValues  symbol[condition]        = "known"
	targets      symbol[target]           = "target"
)

var sieves = map[string]func(*parser, []reading) []reading{string(clauses): siftClauses, string(predicates): siftPredicates}

var english = sync.OnceValue(func() *grammar {
	g := &grammar{productions: map[string][]production{}, sieves: sieves, words: map[string]bool{}, phrases: map[string]string{
		"must":      `must | should | shall | will | have [got] to | gotta | need to | ought to | be (required|supposed|expected|meant) to`,
		"may":       `can | may | be [only] (allowed|permitted) to`,
		"not":       `not [ever] | never`,
		"mustnot":   `($must|$may|do) $not | be $not (allowed|permitted|supposed) to | ($must|$may) under no circumstance | never`,
		"always":    `always | all | each | also | both | really | [only] ever | therefore`,
		"the":       `the | a | each | every | all [of] [the] | any | their | our`,
		"if":        `if | when | whenever | where | wherever | in case [where] | as long as | provided that | once`,
		"and":       `, | [,] (and|but)`,
		"given":     `present | provided | given | supplied | set | filled [in|out] | populated | specified | entered | recorded`,
		"absent":    `empty | blank | missing | absent | unset | omitted | left (empty|blank|out)`,
		"ifgiven":   `[OPEN] (if|when|where|whenever) ([(it|they|one) be] ($given | not null | not $absent | known) | (it|they) (be there | exist) | there be (one|any) | any) [CLOSE]`,
		"same":      `the same | identical | equal`,
		"forbidden": `be ($not (allowed|permitted|accepted|acceptable|valid|ok) | forbidden | prohibited | disallowed | invalid | a error | a mistake | wrong | unacceptable | impossible | banned) | $must be (rejected|flagged) | $mustnot (exist|appear|occur|be (allowed|accepted))`,
		"sign":      `+ | plus | - | minus`,
		"table":     `[the|this|our] (table|dataset|data|file)`,
	}}
	for _, add := range []func(*grammar){
		addColumns, addOperands, addDates, addValues, addComparisons, addTimes, addPresence, addFormats, addText, addKeys,
		addPredicates, addClauses, addRows, addStatements, addMeasures,
	} {
		add(g)
	}
	return g
})
