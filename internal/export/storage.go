// Package export writes rule sets to the places that DQX pipelines load checks from.
package export

import (
	"context"
	"path/filepath"
	"regexp"
	"strings"

	"dqstudio/internal/workspace"
	"dqstudio/rules"
)

// Storage is one destination. It acts as the identity in each call's context.
type Storage interface {
	// Compare returns, as YAML, what a pipeline loads now and what it would load after Save.
	Compare(ctx context.Context, list []rules.Rule) (before, after string, err error)
	// Save makes list the set that pipelines load, in one step: none ever loads part of a set.
	Save(ctx context.Context, list []rules.Rule, mode rules.ExportMode) error
}

// Places is what destinations can be reached through.
type Places struct {
	// Workspace is nil without Databricks.
	Workspace *workspace.Workspace
	// Volume is offered as a folder, if it is set.
	Volume string
	// Folder holds the files that are not in a volume. It is "" where the disk does not last.
	Folder string
	// Getenv looks up the variables that hold Postgres URLs.
	Getenv func(name string) string
}

const volumesRoot = "/Volumes/"

// connectionVariable keeps a target from naming the studio's own credentials.
var connectionVariable = regexp.MustCompile(`^DQX_EXPORT_POSTGRES(_[A-Z0-9_]+)?$`)

// Open returns a destination's storage without reaching it. Its errors name a target's field.
func (p Places) Open(d rules.Destination) (Storage, error) {
	switch d.Kind {
	case rules.DeltaStorage:
		name := rules.SplitName(d.Location)
		if len(name) != 3 {
			return nil, rules.InvalidField("location", "Write the checks table as catalog.schema.table.")
		}
		return table{deltaTable{p.Workspace, workspace.Qualified(name...)}, d}, p.needWorkspace("kind")
	case rules.PostgresStorage:
		return p.openPostgres(d)
	case rules.FileStorage:
		return p.openFile(d)
	}
	return nil, rules.InvalidField("kind", "The kinds are delta, postgres and file.")
}

// Root is the folder on this machine that a destination is in, or "" if it is elsewhere.
func (p Places) Root(d rules.Destination) string {
	if d.Kind != rules.FileStorage || strings.HasPrefix(d.Location, volumesRoot) {
		return ""
	}
	root, _ := filepath.Abs(p.Folder) // without a working folder, no file can be written either
	return root
}

func (p Places) needWorkspace(field string) error {
	if p.Workspace == nil {
		return rules.InvalidField(field, "This needs Databricks: run the studio as an app, or give it a databricks:// source.")
	}
	return nil
}

func (p Places) openPostgres(d rules.Destination) (Storage, error) {
	name := rules.SplitName(d.Location)
	if len(name) != 3 {
		return nil, rules.InvalidField("location", "Write the checks table as database.schema.table.")
	}
	stored := postgresTable{name: name[1:]}
	switch {
	case workspace.IsLakebaseEndpoint(d.Connection):
		stored.connect = throughLakebase(p.Workspace, d.Connection, name[0])
		return table{stored, d}, p.needWorkspace("connection")
	case !connectionVariable.MatchString(d.Connection):
		return nil, rules.InvalidField("connection", "Give a Lakebase endpoint (projects/P/branches/B/endpoints/E), or the name of a variable that starts with DQX_EXPORT_POSTGRES and holds a postgres:// URL.")
	case p.Getenv == nil || p.Getenv(d.Connection) == "":
		return nil, rules.InvalidField("connection", "The studio was started without the variable %s.", d.Connection)
	}
	stored.connect = throughURL(p.Getenv(d.Connection), d.Connection, name[0])
	return table{stored, d}, nil
}

func (p Places) openFile(d rules.Destination) (Storage, error) {
	path, inVolume := strings.CutPrefix(d.Location, volumesRoot)
	parts := strings.Split(path, "/")
	for _, part := range parts {
		if part == "" || part == "." || part == ".." || strings.Contains(part, `\`) {
			return nil, rules.InvalidField("location", "Give a folder in a volume, as /Volumes/catalog/schema/volume, or a plain path inside the studio's export folder, such as checks/uat.")
		}
	}
	switch {
	case inVolume && len(parts) < 4:
		return nil, rules.InvalidField("location", "A volume's path is /Volumes/catalog/schema/volume.")
	case inVolume:
		return file{volumeFile{p.Workspace, d.Location}}, p.needWorkspace("location")
	case p.Folder == "":
		return nil, rules.InvalidField("location", "An app's disk does not last. Give a folder in a volume, as /Volumes/catalog/schema/volume.")
	}
	return file{localFile{p.Folder, path}}, nil
}
