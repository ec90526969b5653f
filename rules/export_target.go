package rules

import (
	"cmp"
	"regexp"
	"strings"
)

// StorageKind is a sort of place that DQX loads checks from.
type StorageKind string

// The kinds of checks storage.
const (
	DeltaStorage    StorageKind = "delta"
	PostgresStorage StorageKind = "postgres"
	FileStorage     StorageKind = "file"
)

// ExportMode says what becomes of the sets that were written to a table before.
type ExportMode string

// The modes, as DQX names them.
const (
	ExportAppend    ExportMode = "append"
	ExportOverwrite ExportMode = "overwrite"
)

// ExportTarget is where pipelines load some tables' live rules from. Of the targets that share a
// name, a table takes the one that names it most closely.
type ExportTarget struct {
	Head `json:"-"`
	Name string `json:"name"`
	// AppliesTo is a table or, with its last parts empty, a schema, a catalog or everything.
	AppliesTo TableName   `json:"applies_to"`
	Kind      StorageKind `json:"kind"`
	// Location is a table's name, or the path of a folder or file.
	Location string `json:"location"`
	// Connection is a Lakebase endpoint, or the variable that holds a Postgres URL.
	Connection string `json:"connection"`
	// RunConfigName may hold {catalog}, {schema} and {table}.
	RunConfigName string            `json:"run_config_name"`
	Mode          ExportMode        `json:"mode"`
	OnApproval    bool              `json:"on_approval"`
	Renames       []Rename          `json:"renames"`
	Variables     map[string]string `json:"variables"`
	Deleted       bool              `json:"-"`
}

// DefaultRunConfigName is the name by which DQX finds the checks of tables that it picks by pattern.
const DefaultRunConfigName = "{catalog}.{schema}.{table}"

// Rename gives a catalog or a schema the name that it has at a target.
type Rename struct {
	From Scope `json:"from"`
	To   Scope `json:"to"`
}

// Covers reports whether the target is for a table, which is at home in a schema.
func (t ExportTarget) Covers(table TableName, home Scope) bool {
	if t.AppliesTo.Table != "" {
		return t.AppliesTo.Is(table)
	}
	return t.AppliesTo.Scope().Covers(home)
}

// TargetsOf returns a table's targets: of each name, the closest.
func TargetsOf(table TableName, home Scope, all []ExportTarget) (chosen []ExportTarget) {
	places := map[string]int{}
	for _, target := range all {
		if !target.Covers(table, home) {
			continue
		}
		if at, taken := places[target.Name]; !taken {
			places[target.Name], chosen = len(chosen), append(chosen, target)
		} else if target.closeness() > chosen[at].closeness() {
			chosen[at] = target
		}
	}
	return chosen
}

func (t ExportTarget) closeness() int {
	switch {
	case t.AppliesTo.Table != "":
		return 3
	case t.AppliesTo.Schema != "":
		return 2
	case t.AppliesTo.Catalog != "":
		return 1
	}
	return 0
}

// Mapped is a table's name at the target. A schema's rename wins over its catalog's.
func (t ExportTarget) Mapped(name TableName) TableName {
	mapped := name
	for _, rename := range t.Renames {
		if !rename.Applies(name) {
			continue
		}
		mapped.Catalog, mapped.Schema = rename.To.Catalog, cmp.Or(rename.To.Schema, name.Schema)
		if rename.From.Schema != "" {
			break
		}
	}
	return mapped
}

// Applies reports whether the rename is for a table's catalog or schema.
func (r Rename) Applies(name TableName) bool { return r.From.Covers(name.Scope()) }

// Destination is the one place that a table's rules are written to.
type Destination struct {
	Kind                 StorageKind
	Connection, Location string
	// RunConfigName is "" for a file.
	RunConfigName string
}

var yamlFile = regexp.MustCompile(`(?i)\.ya?ml$`)

// DestinationOf returns where the target keeps a table's rules. In a folder, the run config's name is the file's.
func (t ExportTarget) DestinationOf(table TableName) Destination {
	table = t.Mapped(table)
	fill := strings.NewReplacer("{catalog}", table.Catalog, "{schema}", table.Schema, "{table}", table.Table)
	if table.IsCrossTable() {
		fill = strings.NewReplacer("{catalog}.{schema}", table.Catalog, "{catalog}", table.Catalog, "{schema}", table.Catalog, "{table}", table.Table)
	}
	d := Destination{t.Kind, t.Connection, t.Location, fill.Replace(t.RunConfigName)}
	if t.Kind == FileStorage {
		if !t.NamesOneFile() {
			d.Location += "/" + notInFileName.Replace(d.RunConfigName) + ".yml"
		}
		d.RunConfigName = ""
	}
	return d
}

var notInFileName = strings.NewReplacer("%", "%25", "/", "%2F", `\`, "%5C")

// NamesOneFile reports whether the location is a file, and not a folder or a table.
func (t ExportTarget) NamesOneFile() bool {
	return t.Kind == FileStorage && yamlFile.MatchString(t.Location)
}

// Key is the same for two spellings of one place.
func (d Destination) Key() string {
	return strings.Join([]string{string(d.Kind), d.Connection, strings.ToLower(strings.ReplaceAll(d.Location, "`", "")), d.RunConfigName}, "\n")
}

func (d Destination) String() string {
	if d.RunConfigName == "" {
		return d.Location
	}
	return d.Location + " as " + d.RunConfigName
}
