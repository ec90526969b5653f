package sqlexpr

import "dqstudio/rules"

// openIn is what x IN (SELECT …) gives when a NULL leaves it open. Spark moves every NOT inwards, and
// then answers false to both IN and NOT IN.
type openIn int

const (
	// openIsNull serves a whole condition, which then holds for the same rows, negated or not.
	openIsNull  openIn = 0
	openIsFalse openIn = 1
	openIsTrue         = -openIsFalse
)

var openInTests = map[openIn]string{openIsFalse: " IS TRUE", openIsTrue: " IS NOT FALSE"}

// inside returns what holds for the operands of e.
func (o openIn) inside(e Expr) openIn {
	negatedIf := func(not bool) openIn {
		if not {
			return -o
		}
		return o
	}
	switch e := e.(type) {
	case *Alias:
		return o
	case *Unary:
		return negatedIf(e.Op == OpNot)
	case *InList:
		if e.Query != nil {
			return negatedIf(e.Not)
		}
	case *Binary:
		if e.Op == OpAnd || e.Op == OpOr {
			return o
		}
		for _, side := range []Expr{e.Left, e.Right} {
			if truth, ok := side.(*Literal); ok && truth.Type.Kind == rules.TypeBoolean && (e.Op == OpEqual || e.Op == OpNotEqual) {
				return negatedIf((truth.Value == "true") != (e.Op == OpEqual))
			}
		}
	}
	return openIsFalse
}
