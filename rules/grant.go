package rules

// MissingGrant is a table that the studio's own identity cannot read.
type MissingGrant struct {
	Table TableName
	// Statement is the SQL with which the table's owner puts that right.
	Statement string
}
