package plan

import (
	"fmt"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// packing numbers the keys whose parts are whole numbers or dates, as digits number a number: each
// part is a place, with a digit for each value in its range and one for NULL if that is a value.
type packing struct {
	builder *builder
	// ranges is empty for a single part, which is its own code.
	ranges   []span
	nullSafe bool
}

type span struct{ low, high int64 }

func (b *builder) packable(r relation, parts []sqlexpr.Expr) bool {
	for _, part := range parts {
		if t, err := r.Type(part); err != nil || !check.IsWhole(t) && t.Kind != rules.TypeDate {
			return false
		}
	}
	return true
}

func (b *builder) whole(r relation, part sqlexpr.Expr) string {
	if t, _ := r.Type(part); t.Kind == rules.TypeDate {
		part = sqlexpr.Call("unix_date", part)
	}
	return b.compiled(r.columns, &sqlexpr.Cast{X: part, To: bigintType}).SQL
}

// pack finds a packing for the keys of some rows, if their ranges are small enough.
func (b *builder) pack(r relation, key check.Key) (packing, bool) {
	p := packing{builder: b, nullSafe: key.NullSafe}
	if !b.packable(r, key.Parts) {
		return p, false
	}
	if len(key.Parts) == 1 && !key.NullSafe {
		return p, true
	}
	// The ranges are those of the whole table, which a Parquet file knows without being read.
	rows, ok := b.ask(2*len(key.Parts), 1, "SELECT %s FROM %s %s", commas(lists.Map(key.Parts, func(part sqlexpr.Expr) string {
		return fmt.Sprintf("min(%s), max(%[1]s)", b.whole(r, part))
	})), b.Rows().(relation).source(), rowAlias)
	if !ok {
		return p, false
	}
	// largest bounds the size of a code, and of every step on the way to it.
	largest := 0.0
	for i := range key.Parts {
		s := span{integer(rows[0][2*i]), integer(rows[0][2*i+1])}
		low, high := float64(s.low), float64(s.high)+1
		largest = largest*(high-low+1) + max(-low, high)
		p.ranges = append(p.ranges, s)
	}
	return p, largest < 1<<52 // within which doubles count exactly
}

// code is the SQL for a key's number. It is NULL for a key that matches nothing.
func (p packing) code(r relation, parts []sqlexpr.Expr) (code string) {
	if len(p.ranges) == 0 {
		return p.builder.whole(r, parts[0])
	}
	for i, s := range p.ranges {
		digit, base := p.builder.whole(r, parts[i]), s.high-s.low+1
		if p.nullSafe {
			digit, base = fmt.Sprintf("coalesce(%s, %d)", digit, s.high+1), base+1
		}
		if i > 0 {
			digit = fmt.Sprintf("(%s * %d + %s)", code, base, digit)
		}
		code = digit
	}
	return code
}

// within keeps the rows of another table whose keys have a code.
func (p packing) within(r relation, parts []sqlexpr.Expr) relation {
	for i, s := range p.ranges {
		r = r.Where(sqlexpr.Raw(fmt.Sprintf("((%s BETWEEN %d AND %d) IS NOT FALSE)", p.builder.whole(r, parts[i]), s.low, s.high), booleanType)).(relation)
	}
	return r
}
