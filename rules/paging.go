package rules

// Paging asks for one page of a list.
type Paging struct {
	// Limit is the most items wanted; 0 asks for all.
	Limit int
	// Cursor is the Next of the page before.
	Cursor string
}

// ErrBadCursor refuses a cursor that cannot be read.
var ErrBadCursor = InvalidField("cursor", "This is not a cursor that the studio gave out.")

// Search asks for one page of the items that have each word of a text.
type Search struct {
	Text string
	Paging
}

// Page is part of a list.
type Page[T any] struct {
	Items []T
	// Next is "" on the last page.
	Next string
}
