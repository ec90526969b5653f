package rules

// TableTags is what a catalog has noted on a table and its columns. A tag's value may be "".
type TableTags struct {
	Table []Label
	// Columns is by the column's name in lower case.
	Columns map[string][]Label
}
