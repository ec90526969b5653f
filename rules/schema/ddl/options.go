package ddl

import (
	"cmp"

	"dqstudio/rules/schema"
)

// Options is what the caller gives a statement, which takes what it needs. Values, conditions and
// queries are raw SQL, and are never quoted.
type Options struct {
	// Schema is "schema" or "catalog.schema". Without one, the table's own counts.
	Schema string `json:"schema,omitempty"`
	Suffix string `json:"suffix,omitempty"`

	Partitions        map[string]string `json:"partitions,omitempty"`
	IgnoredPartitions []string          `json:"ignored_partitions,omitempty"`
	// Columns limits a statement to some columns.
	Columns []string `json:"columns,omitempty"`
	// Set gives columns their values in an insert or an update.
	Set map[string]string `json:"set,omitempty"`
	// Transforms wraps columns in a select, with {c} for the column.
	Transforms map[string]string `json:"transforms,omitempty"`
	Condition  string            `json:"condition,omitempty"`
	Limit      int               `json:"limit,omitempty"`
	// Star selects *, and Sorted orders by the sort key.
	Star   bool `json:"star,omitempty"`
	Sorted bool `json:"sorted,omitempty"`

	// From is a table to insert from, and Using one to join in a delete.
	From       string   `json:"from,omitempty"`
	Query      string   `json:"query,omitempty"`
	Using      string   `json:"using,omitempty"`
	PrimaryKey []string `json:"primary_key,omitempty"`

	Location        string            `json:"location,omitempty"`
	FileFormat      string            `json:"file_format,omitempty"`
	RowFormat       string            `json:"row_format,omitempty"`
	TableProperties map[string]string `json:"table_properties,omitempty"`

	IAMRole     string `json:"iam_role,omitempty"`
	AccessKey   string `json:"-"`
	SecretKey   string `json:"-"`
	CopyOptions string `json:"copy_options,omitempty"`
}

// WithExamples fills in placeholders for the sources and places that were not given. It makes up
// nothing that picks rows to change: no partition value, condition or key.
func (o Options) WithExamples(t schema.Table) Options {
	o.From = cmp.Or(o.From, "source_table")
	o.Query = cmp.Or(o.Query, "SELECT * FROM "+o.From)
	o.Location = cmp.Or(o.Location, "s3://your-bucket/"+t.FullName())
	o.IAMRole = cmp.Or(o.IAMRole, "arn:aws:iam::ACCOUNT:role/ROLE")
	format, _ := t.Property(schema.Format)
	o.FileFormat = cmp.Or(o.FileFormat, format.Value, "PARQUET")
	return o
}
