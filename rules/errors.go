package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The kinds of failure that a user can act on. Any other error is a fault of ours: it is logged
// and shown as a generic failure.
var (
	ErrNotSignedIn = errors.New("not signed in")
	ErrForbidden   = errors.New("not allowed")
	ErrNotFound    = errors.New("not found")
	ErrConflict    = errors.New("stale or in the wrong state")
	ErrTooLarge    = errors.New("too large")
	ErrInvalid     = errors.New("invalid")
	ErrBusy        = errors.New("busy")
)

// Error is a failure whose text is fit to show to a user.
type Error struct {
	Kind     error
	Message  string
	Problems Problems
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.Kind }

// Errorf makes an Error of one of the kinds above.
func Errorf(kind error, format string, args ...any) error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// InvalidField refuses one field of a form.
func InvalidField(field, format string, args ...any) error {
	return Problems{{Field: field, Message: fmt.Sprintf(format, args...)}}.Err()
}

// ProblemsOf returns the problems that err carries, or err itself as a problem of no field.
func ProblemsOf(err error) Problems {
	if err == nil {
		return nil
	}
	if known, ok := errors.AsType[*Error](err); ok && len(known.Problems) > 0 {
		return known.Problems
	}
	return Problems{{Message: err.Error()}}
}

// Problem is one thing wrong with an input, and where it is.
type Problem struct {
	// Field is a path into a rule: "name", "criticality", "filter", "message_expr", "function",
	// "for_each_column", "arguments.<name>" or "user_metadata.<key>". Forms use their field names.
	Field   string `json:"field,omitempty"`
	Message string `json:"message"`
	Line    int    `json:"line,omitempty"`
	// Warning marks a problem that does not stop a save.
	Warning bool `json:"warning,omitempty"`
}

func (p Problem) String() string {
	text := p.Message
	if p.Field != "" {
		text = strings.TrimPrefix(p.Field, "arguments.") + ": " + text
	}
	if p.Line > 0 {
		text = fmt.Sprintf("line %d: %s", p.Line, text)
	}
	return text
}

// Problems is everything wrong with one input.
type Problems []Problem

// Blocking leaves out the warnings.
func (ps Problems) Blocking() Problems {
	return ps.where(func(p Problem) bool { return !p.Warning })
}

// At returns the problems of one field.
func (ps Problems) At(field string) Problems {
	return ps.where(func(p Problem) bool { return p.Field == field })
}

// WithoutLines is for problems of a text that the reader never saw.
func (ps Problems) WithoutLines() Problems {
	ps = slices.Clone(ps)
	for i := range ps {
		ps[i].Line = 0
	}
	return ps
}

func (ps Problems) where(keep func(Problem) bool) Problems {
	var kept Problems
	for _, p := range ps {
		if keep(p) {
			kept = append(kept, p)
		}
	}
	return kept
}

// Err returns an ErrInvalid that lists the blocking problems, or nil if there are none.
func (ps Problems) Err() error {
	blocking := ps.Blocking()
	if len(blocking) == 0 {
		return nil
	}
	const listed = 20
	var texts []string
	for _, p := range blocking[:min(len(blocking), listed)] {
		texts = append(texts, p.String())
	}
	if len(blocking) > listed {
		texts = append(texts, fmt.Sprintf("and %d more", len(blocking)-listed))
	}
	return &Error{Kind: ErrInvalid, Message: strings.Join(texts, "; "), Problems: blocking}
}
