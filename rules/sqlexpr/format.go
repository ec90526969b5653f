package sqlexpr

import (
	"encoding/hex"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// Format prints an expression as Spark SQL, with few brackets. Parse gives the same tree back.
func Format(e Expr) string { return formatAt(e, aliasLevel) }

// formatAt brackets e if it binds more loosely than level.
func formatAt(e Expr, level int) string {
	text, own := formatted(e)
	if own < level {
		return "(" + text + ")"
	}
	return text
}

func formatList(list []Expr) string { return strings.Join(lists.Map(list, Format), ", ") }

// optional is text if present, else nothing.
func optional(present bool, text string) string {
	if present {
		return text
	}
	return ""
}

func formatClause(word string, e Expr) string {
	if e == nil {
		return ""
	}
	return word + Format(e)
}

func formatted(e Expr) (text string, level int) {
	value := func(e Expr) string { return formatAt(e, bitOrLevel) }
	switch e := e.(type) {
	case *Alias:
		return Format(e.X) + " AS " + QuoteName(e.Name), aliasLevel
	case *Lambda:
		if len(e.Params) == 1 {
			return QuoteName(e.Params[0]) + " -> " + Format(e.Body), aliasLevel
		}
		return "(" + quoteNames(e.Params, ", ") + ") -> " + Format(e.Body), aliasLevel
	case *Unary:
		if e.Op == OpNot {
			return "NOT " + formatAt(e.X, primaryLevel), notLevel
		}
		if _, literal := e.X.(*Literal); literal {
			return string(e.Op) + "(" + Format(e.X) + ")", signLevel
		}
		return string(e.Op) + formatAt(e.X, primaryLevel), signLevel
	case *Binary:
		level := binaryLevels[e.Op]
		left := formatAt(e.Left, level)
		if _, interval := e.Left.(*Interval); interval && level == sumLevel {
			left = "(" + left + ")"
		}
		return left + " " + string(e.Op) + " " + formatAt(e.Right, level+1), level
	case *InList:
		items := formatList(e.Items)
		if e.Query != nil {
			items = FormatQuery(e.Query)
		}
		return value(e.X) + optional(e.Not, " NOT") + " IN (" + items + ")", predicateLevel
	case *Between:
		return value(e.X) + optional(e.Not, " NOT") + " BETWEEN " + value(e.Low) + " AND " + value(e.High), predicateLevel
	case *Like:
		escape := optional(e.Escape != "", " ESCAPE "+QuoteString(e.Escape))
		return value(e.X) + optional(e.Not, " NOT") + " " + string(e.Op) + " " + value(e.Pattern) + escape, predicateLevel
	case *Is:
		return value(e.X) + " IS " + optional(e.Not, "NOT ") + string(e.Test), predicateLevel
	default:
		return formatPrimary(e), primaryLevel
	}
}

func formatPrimary(e Expr) string {
	switch e := e.(type) {
	case *ColumnRef:
		return quoteNames(e.Parts, ".")
	case *Literal:
		return formatLiteral(e)
	case *Interval:
		return "INTERVAL " + strings.Join(lists.Map(e.Parts, func(p IntervalPart) string { return p.Amount + " " + p.Unit }), " ")
	case *FuncCall:
		return formatCall(e)
	case *Cast:
		return optional(e.Try, "TRY_") + "CAST(" + Format(e.X) + " AS " + FormatType(e.To) + ")"
	case *Case:
		whens := lists.Map(e.Whens, func(w When) string { return " WHEN " + Format(w.If) + " THEN " + Format(w.Then) })
		return "CASE" + formatClause(" ", e.Operand) + strings.Join(whens, "") + formatClause(" ELSE ", e.Else) + " END"
	case *Field:
		switch e.X.(type) {
		case *ColumnRef, *Literal:
			return "(" + Format(e.X) + ")." + QuoteName(e.Name)
		}
		return formatAt(e.X, primaryLevel) + "." + QuoteName(e.Name)
	case *Index:
		return formatAt(e.X, primaryLevel) + "[" + Format(e.Key) + "]"
	case *Subquery:
		return optional(e.Exists, "EXISTS ") + "(" + FormatQuery(e.Query) + ")"
	case *Star:
		return quoteNames(e.Qualifier, ".") + optional(len(e.Qualifier) > 0, ".") + "*" + formatNames(" EXCEPT ", e.Except)
	default:
		return e.(*RawSQL).SQL
	}
}

func formatNames(before string, names []string) string {
	return optional(len(names) > 0, before+"("+quoteNames(names, ", ")+")")
}

func formatLiteral(l *Literal) string {
	switch l.Type.Kind {
	case rules.TypeVoid:
		return "NULL"
	case rules.TypeBoolean:
		return strings.ToUpper(l.Value)
	case rules.TypeString:
		return QuoteString(l.Value)
	case rules.TypeBinary:
		return "X'" + hex.EncodeToString([]byte(l.Value)) + "'"
	case rules.TypeDate, rules.TypeTimestamp, rules.TypeTimestampNTZ:
		return FormatType(l.Type) + " " + QuoteString(l.Value)
	case rules.TypeDecimal:
		return l.Value + optional(l.Type.Scale == 0, "BD")
	}
	for suffix, t := range numberSuffixes {
		if t.Kind == l.Type.Kind {
			return l.Value + suffix
		}
	}
	return l.Value
}

// FormatType prints a type as Spark's DDL, keeping NOT NULL on fields.
func FormatType(t rules.Type) string {
	switch t.Kind {
	case rules.TypeArray:
		return "ARRAY<" + FormatType(*t.Element) + ">"
	case rules.TypeMap:
		return "MAP<" + FormatType(*t.Key) + ", " + FormatType(*t.Element) + ">"
	case rules.TypeStruct:
		return "STRUCT<" + strings.Join(lists.Map(t.Fields, func(field rules.Column) string {
			return QuoteName(field.Name) + ": " + FormatType(field.Type) + optional(field.NotNull, " NOT NULL")
		}), ", ") + ">"
	default:
		return strings.ToUpper(t.String())
	}
}

func formatCall(call *FuncCall) string {
	args := lists.Map(call.Args, Format)
	if unitFunctions[call.Name] && len(args) == 3 {
		if unit, ok := call.Args[0].(*Literal); ok && timeUnits[unit.Value] {
			args[0] = unit.Value
		}
	}
	name := call.Name
	if !plainName.MatchString(name) {
		name = quoteNames(strings.Split(name, "."), ".")
	}
	text := name + "(" + optional(call.Distinct, "DISTINCT ") + strings.Join(args, ", ") + ")"
	text += optional(len(call.WithinGroup) > 0, " WITHIN GROUP ("+formatOrder(call.WithinGroup)+")")
	text += formatClause(" FILTER (WHERE ", call.Filter) + optional(call.Filter != nil, ")")
	text += optional(call.IgnoreNulls, " IGNORE NULLS")
	if call.Over != nil {
		text += " OVER " + formatWindow(call.Over)
	}
	return text
}

func formatWindow(w *Window) string {
	if w.Name != "" {
		return QuoteName(w.Name)
	}
	frame := ""
	if w.Frame != nil {
		frame = w.Frame.text(Format)
	}
	return "(" + joinWords(optional(len(w.PartitionBy) > 0, "PARTITION BY "+formatList(w.PartitionBy)), formatOrder(w.OrderBy), frame) + ")"
}

func (f *Frame) text(offset func(Expr) string) string {
	bound := func(b FrameBound) string {
		if b.Offset != nil {
			return offset(b.Offset) + " " + b.Side
		}
		return optional(b.Side != "CURRENT ROW", "UNBOUNDED ") + b.Side
	}
	return optional(f.Range, "RANGE") + optional(!f.Range, "ROWS") + " BETWEEN " + bound(f.From) + " AND " + bound(f.To)
}

func formatOrder(keys []SortKey) string {
	return optional(len(keys) > 0, "ORDER BY ") + strings.Join(lists.Map(keys, func(key SortKey) string {
		return Format(key.X) + optional(key.Descending, " DESC") + optional(key.NullsLast != key.Descending, key.nulls())
	}), ", ")
}

func (key SortKey) nulls() string {
	if key.NullsLast {
		return " NULLS LAST"
	}
	return " NULLS FIRST"
}

// joinWords joins with spaces, leaving out the empty ones.
func joinWords(words ...string) string {
	var present []string
	for _, word := range words {
		if word != "" {
			present = append(present, word)
		}
	}
	return strings.Join(present, " ")
}
