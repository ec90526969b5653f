package sqlexpr

import (
	"errors"
	"fmt"

	"dqstudio/rules"
)

// ErrorKind says what is wrong with a piece of SQL.
type ErrorKind int

// The kinds of Error.
const (
	// Syntax is text that Spark cannot read, a malformed regular expression or date pattern included.
	Syntax ErrorKind = iota + 1
	UnknownColumn
	UnknownTable
	// Mismatch is SQL that Spark reads but refuses: wrong types or arguments, an ambiguous name.
	Mismatch
	// Unsupported is SQL that may be right in Spark but cannot be evaluated on this engine.
	Unsupported
)

// Error is a fault in SQL, in words fit for a user. It is a rules.ErrInvalid.
type Error struct {
	Kind ErrorKind
	// Message names the place of a syntax error, and the nearest name to an unknown one.
	Message string
	Span    Span
	// Name is the unknown column, table or function, and Nearest the likeliest one meant, if any.
	Name, Nearest string
}

func (e *Error) Error() string { return e.Message }

// Unwrap makes the error a *rules.Error too.
func (e *Error) Unwrap() error { return &rules.Error{Kind: rules.ErrInvalid, Message: e.Message} }

// KindOf returns the kind of the Error in err, or 0.
func KindOf(err error) ErrorKind {
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Kind
	}
	return 0
}

func errorAt(kind ErrorKind, at Span, format string, args ...any) *Error {
	return &Error{Kind: kind, Span: at, Message: fmt.Sprintf(format, args...)}
}

// abort carries an error out of the recursion of the parser or the compiler, as a panic that catch
// stops at the package's edge.
type abort struct{ err error }

func catch(err *error) {
	switch stopped := recover().(type) {
	case nil:
	case abort:
		*err = stopped.err
	default:
		panic(stopped)
	}
}
