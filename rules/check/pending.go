package check

import "dqstudio/rules"

var (
	pendingColumn = Param{Name: "column", Label: "Column", Kind: KindColumn, Required: true}
	catalogue     = []*Func{
		{Name: "is_not_null", Title: "Is present", Group: "Missing values", Dimension: rules.Completeness, Params: []Param{pendingColumn}},
	}
)

// Validate returns what is wrong with a rule, as far as can be told without a table.
func Validate(r rules.Rule) rules.Problems { return nil }

// Name is the rule's name as written, else DQX's default.
func Name(r rules.Rule) string { return r.Name() }

// Dimension is the one in user_metadata, else the function's.
func Dimension(r rules.Rule) rules.Dimension { return rules.Validity }

// Sentence is the rule in plain words.
func Sentence(r rules.Rule) rules.Sentence { return rules.Sentence{{Text: r.Function()}} }

// Normalize returns the rule as DQX needs it to give our verdict.
func Normalize(r rules.Rule, t rules.Table) rules.Rule { return r }

// Exported turns a cross-table rule into a sql_query that runs in DQX.
func Exported(table rules.TableName, r rules.Rule) rules.Rule { return r }

// Identity is a hash that is equal for true duplicates.
func Identity(r rules.Rule) string { return r.Get("check").String() }

// Columns lists the top-level columns of its own table that the rule reads.
func Columns(r rules.Rule) []string { return nil }

// Tables lists every other table that the rule names.
func Tables(r rules.Rule) []string { return nil }

// RenameColumn points the rule at a column's new name.
func RenameColumn(r rules.Rule, from, to string) rules.Rule { return r }

// RenameTable points the rule at another table's new name.
func RenameTable(r rules.Rule, from, to rules.TableName) rules.Rule { return r }

// SchemaDDL spells columns for has_valid_schema.
func SchemaDDL(columns []rules.Column) string { return "" }

// Fingerprints returns DQX's rule_fingerprint for each check of the rule.
func Fingerprints(r rules.Rule) []string { return nil }

// SetFingerprint is DQX's rule_set_fingerprint.
func SetFingerprint(list []rules.Rule) string { return "" }
