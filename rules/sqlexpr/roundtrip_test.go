package sqlexpr

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

func drawName(t *rapid.T) string {
	return rapid.OneOf(rapid.SampledFrom([]string{"a", "Qty", "from", "end", "null", "date", "interval", "x", "r", "1e3", "a.b", "`"}), rapid.StringN(1, 4, -1)).Draw(t, "name")
}

func drawLeaf(t *rapid.T) Expr {
	switch rapid.IntRange(0, 8).Draw(t, "leaf") {
	case 0:
		return String(rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune("\\'\"%_0u${\x00\n")))).Draw(t, "text"))
	case 1:
		return Int(rapid.Int64().Draw(t, "int"))
	case 2:
		return Double(rapid.Float64().Draw(t, "double"))
	case 3:
		number, _ := Number(rapid.StringMatching(`-?[0-9]{1,20}\.[0-9]{0,10}`).Draw(t, "decimal"))
		return number
	case 4:
		return Timestamp(time.UnixMicro(rapid.Int64Range(-1e16, 1e17).Draw(t, "micros")))
	case 5:
		return rapid.SampledFrom([]Expr{Null(), Bool(true), Date(time.Time{}), &Interval{Parts: []IntervalPart{{"-1", "DAY"}, {"2.5", "SECOND"}}}}).Draw(t, "constant")
	case 6:
		return Column(drawName(t), drawName(t))
	default:
		return Column(drawName(t))
	}
}

func drawExpr(t *rapid.T, depth int) Expr {
	inner := func() Expr { return drawExpr(t, depth-1) }
	not := func() bool { return rapid.Bool().Draw(t, "not") }
	if depth == 0 {
		return drawLeaf(t)
	}
	switch rapid.IntRange(0, 15).Draw(t, "node") {
	case 0:
		return &Unary{Op: rapid.SampledFrom([]Operator{OpNot, OpMinus, OpPlus, OpBitNot}).Draw(t, "op"), X: inner()}
	case 1:
		return &InList{X: inner(), Not: not(), Items: []Expr{inner(), inner()}}
	case 2:
		return &Between{X: inner(), Not: not(), Low: inner(), High: inner()}
	case 3:
		return &Like{Op: OpLike, X: inner(), Not: not(), Pattern: inner(), Escape: optional(not(), "!")}
	case 4:
		return &Is{X: inner(), Not: not(), Test: IsNull}
	case 5:
		return &Cast{X: inner(), To: arrayOf(arrayOf(decimalType(5, 2))), Try: not()}
	case 6:
		return &Case{Operand: inner(), Whens: []When{{inner(), inner()}}, Else: inner()}
	case 7:
		return &Index{X: &Field{X: inner(), Name: drawName(t)}, Key: inner()}
	case 8:
		return Call("f", inner(), &Lambda{Params: []string{drawName(t)}, Body: inner()})
	case 9:
		return &FuncCall{Name: "g", Args: []Expr{inner()}, Distinct: not(), Filter: inner(), Over: &Window{OrderBy: []SortKey{{inner(), not(), not()}}}}
	case 10:
		return &Subquery{Exists: not(), Query: &Query{Body: &Select{Items: []Expr{inner()}, From: &TableRef{Parts: []string{drawName(t)}, Alias: drawName(t)}, Where: inner()}}}
	case 11:
		return drawLeaf(t)
	default:
		return &Binary{Op: rapid.SampledFrom(slices.Sorted(maps.Keys(binaryLevels))).Draw(t, "op"), Left: inner(), Right: inner()}
	}
}

// clearSpans forgets where the nodes of a freshly parsed tree stood.
func clearSpans(e Expr) {
	Walk(e, func(n Node) bool {
		reflect.ValueOf(n).Elem().FieldByName("Span").SetZero()
		return true
	})
}

func TestParseUndoesFormat(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree := drawExpr(t, 4)
		text := Format(tree)
		parsed, err := Parse(text)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		clearSpans(parsed)
		if !reflect.DeepEqual(parsed, tree) {
			t.Fatalf("%s is read as %s", text, Format(parsed))
		}
	})
}

// Whatever a user types gives SQL or an *Error, never a panic.
func TestAnyTextIsCompiledOrRefused(t *testing.T) {
	operands := strings.Split("id;qty;amount;x;s;d;xs;address;NULL;0;-1;2.5;1e300;'';'a';'(';TRUE;INTERVAL 1 DAY;INTERVAL 1 YEAR;map(s, x);array();X'00';"+
		"v -> v;(a, b) -> a;*;DISTINCT s;(id, s);(SELECT 1);sum(x);now();parse_json(s)", ";")
	names := slices.Sorted(maps.Keys(functions))
	words := slices.Concat(operands, strings.Fields("( ) , . [ ] + - * / % & = < || :: AND NOT IN IS LIKE CASE WHEN THEN END AS INT SELECT FROM orders GROUP BY OVER ' ` /*"))
	scopes := lists.Map(dialects, func(d rules.Dialect) Scope { return testScope(t, d) })
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 1, 7).Draw(t, "words"), " ")
			if rapid.Bool().Draw(t, "call") {
				args := rapid.SliceOfN(rapid.SampledFrom(operands), 0, 3).Draw(t, "arguments")
				text = rapid.SampledFrom(names).Draw(t, "function") + "(" + strings.Join(args, ", ") + ")" + optional(rapid.Bool().Draw(t, "over"), " OVER (ORDER BY id)")
			}
			e, err := Parse(text)
			if err == nil {
				_, err = rapid.SampledFrom(scopes).Draw(t, "scope").Compile(e)
			}
			if err != nil && KindOf(err) == 0 {
				t.Fatalf("%s: %v", text, err)
			}
		}
	})
}
