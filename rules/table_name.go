package rules

import (
	"regexp"
	"strings"
	"unicode"
)

// Where a name with fewer than three parts is looked up, and where uploads and cross-table rules live.
const (
	DefaultCatalog    = "local"
	DefaultSchema     = "main"
	UploadCatalog     = "uploads"
	CrossTableCatalog = "__sql_check__"
)

// TableName is a table's full name. Names match without regard to case.
type TableName struct{ Catalog, Schema, Table string }

var crossTableName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,128}$`)

func needsQuotes(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsNumber(r) }

// ParseTableName reads "table", "schema.table", "catalog.schema.table" or "__sql_check__/name".
// A part that holds a dot goes in backticks.
func ParseTableName(text string) (TableName, error) {
	text = strings.TrimSpace(text)
	if name, ok := strings.CutPrefix(text, CrossTableCatalog+"/"); ok {
		if !crossTableName.MatchString(name) {
			return TableName{}, Errorf(ErrInvalid, "the name of a cross-table rule holds 1 to 128 letters, digits, _ and -, which %q does not", name)
		}
		return TableName{Catalog: CrossTableCatalog, Table: name}, nil
	}
	switch parts := SplitName(text); len(parts) {
	case 1:
		return TableName{DefaultCatalog, DefaultSchema, parts[0]}, nil
	case 2:
		return TableName{DefaultCatalog, parts[0], parts[1]}, nil
	case 3:
		return TableName{parts[0], parts[1], parts[2]}, nil
	}
	return TableName{}, Errorf(ErrInvalid, "%q is not a table name: write catalog.schema.table", text)
}

// SplitName splits a dotted name and removes its backticks. It returns nil for a malformed one.
func SplitName(text string) []string {
	var parts []string
	var part strings.Builder
	quoted := false
	for i := 0; i <= len(text); i++ {
		switch {
		case i == len(text) || text[i] == '.' && !quoted:
			if quoted || part.Len() == 0 {
				return nil
			}
			parts = append(parts, part.String())
			part.Reset()
		case quoted && strings.HasPrefix(text[i:], "``"):
			part.WriteByte('`')
			i++
		case text[i] == '`':
			quoted = !quoted
		default:
			part.WriteByte(text[i])
		}
	}
	return parts
}

// JoinName is the inverse of SplitName. It stops at the first empty part.
func JoinName(parts ...string) string {
	quoted := make([]string, 0, 3)
	for _, part := range parts {
		if part == "" {
			break
		}
		if strings.ContainsFunc(part, needsQuotes) {
			part = "`" + strings.ReplaceAll(part, "`", "``") + "`"
		}
		quoted = append(quoted, part)
	}
	return strings.Join(quoted, ".")
}

func (n TableName) String() string {
	if n.IsCrossTable() {
		return CrossTableCatalog + "/" + n.Table
	}
	return JoinName(n.Catalog, n.Schema, n.Table)
}

// Key is the name in the form that is compared and indexed.
func (n TableName) Key() string { return strings.ToLower(n.String()) }

// Is reports whether two names are the same table's.
func (n TableName) Is(other TableName) bool {
	return strings.EqualFold(n.Table, other.Table) && n.Scope().Folded() == other.Scope().Folded()
}

// SchemaName is the name without its table, under which a schema's settings are kept.
func (n TableName) SchemaName() TableName { return TableName{Catalog: n.Catalog, Schema: n.Schema} }

// IsCrossTable reports whether the name belongs to a cross-table rule and so to no real table.
func (n TableName) IsCrossTable() bool { return n.Catalog == CrossTableCatalog && n.Schema == "" }

// IsZero reports whether no table is named.
func (n TableName) IsZero() bool { return n == TableName{} }
