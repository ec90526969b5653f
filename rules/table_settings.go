package rules

// TableSettings is what the studio keeps about a table or, when Name.Table is "", a schema.
type TableSettings struct {
	Head
	Name TableName
	Ownership
	Reading ReadOptions
	Watch   Watch
}

// Watch is how runs treat a table.
type Watch struct {
	// WarnOnly keeps its runs from opening incidents and sending alerts.
	WarnOnly bool `json:"warn_only"`
	// NewRowsBy names a time or increasing column, by which a schedule tells which rows are new.
	NewRowsBy string `json:"new_rows_column"`
}

// SettingsByTable holds the settings of tables and schemas, by their keys.
type SettingsByTable map[string]TableSettings

// Ownership is a table's own owner and domain, each falling back on its schema's.
func (s SettingsByTable) Ownership(name TableName) Ownership {
	return TableSummary{Own: s[name.Key()].Ownership, Inherited: s[name.SchemaName().Key()].Ownership}.Ownership()
}

// Ownership says who answers for a table, a person or a group, and the business area that it is in.
type Ownership struct{ Owner, Domain string }

// TableSummary is a table as lists show it.
type TableSummary struct {
	TableEntry
	// Own is set on the table itself, and Inherited on its schema.
	Own, Inherited Ownership
	Rules          Tally
	// Overrides is what people have set about how its file is read.
	Overrides ReadOptions
}

// Ownership is the table's own owner and domain, each falling back on its schema's.
func (t TableSummary) Ownership() Ownership {
	effective := t.Own
	if effective.Owner == "" {
		effective.Owner = t.Inherited.Owner
	}
	if effective.Domain == "" {
		effective.Domain = t.Inherited.Domain
	}
	return effective
}

// SchemaSummary is a schema as the browser shows it.
type SchemaSummary struct {
	Scope
	Tables int
}

// TableListing is one page of the table browser.
type TableListing struct {
	Page[TableSummary]
	Schemas []SchemaSummary
	// Matches counts the tables on all pages.
	Matches int
	// Unreachable has a sentence for each catalog that could not be listed.
	Unreachable []string
}
