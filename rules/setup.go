package rules

// MissingGrant is a table that the studio's own identity cannot read.
type MissingGrant struct {
	Table TableName
	// Statement is the SQL with which the table's owner puts that right.
	Statement string
}

// SetupCheck is one thing that the studio needs of a Databricks workspace.
type SetupCheck struct {
	Title string `json:"title"`
	// OfUser is set for what is tried with the caller's token. The rest is tried as the app.
	OfUser bool `json:"of_user"`
	// Optional is set if only one feature needs it.
	Optional bool `json:"optional"`
	// Trouble is "" if all is well. Advice then says what to do with Fix, a statement or a command.
	Trouble string `json:"trouble,omitempty"`
	Advice  string `json:"advice,omitempty"`
	Fix     string `json:"fix,omitempty"`
}

// ErrWarehouseStarting ends a request that would otherwise wait minutes for a SQL warehouse.
var ErrWarehouseStarting = Errorf(ErrBusy, "The SQL warehouse is starting, which can take a few minutes. Nothing is lost: try again shortly.")

// GrantReport is what came of trying to read some of the tables that live rules name.
type GrantReport struct {
	Missing       []MissingGrant
	Tried, Tables int
}
