package handlers

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// TargetSettings is the body that makes or changes an export target.
type TargetSettings struct {
	Name          string            `json:"name" doc:"Such as uat or production. Of the targets with one name, a table takes the closest."`
	AppliesTo     string            `json:"applies_to,omitempty" doc:"A catalog, a schema or a table. Without it, every table."`
	Kind          rules.StorageKind `json:"kind" enum:"delta,postgres,file"`
	Location      string            `json:"location" doc:"catalog.schema.table, database.schema.table, or the path of a folder or a .yml file."`
	Connection    string            `json:"connection,omitempty" doc:"For postgres: a Lakebase endpoint, or a DQX_EXPORT_POSTGRES variable."`
	RunConfigName string            `json:"run_config_name,omitempty" doc:"By default {catalog}.{schema}.{table}."`
	Mode          rules.ExportMode  `json:"mode,omitempty" enum:"append,overwrite" doc:"For a table. A file is always replaced."`
	OnApproval    bool              `json:"on_approval,omitempty"`
	Renames       map[string]string `json:"renames,omitempty" doc:"Each catalog's or schema's name at the target."`
	Variables     map[string]string `json:"variables,omitempty"`
}

// TargetResource is an export target.
type TargetResource struct {
	ID       string `json:"id" required:"false"`
	Revision int64  `json:"revision" doc:"A change names the revision that it saw."`
	TargetSettings
	Warnings []string `json:"warnings,omitempty" doc:"After a save: settings that do nothing as yet."`
}

func targetResource(t rules.ExportTarget) TargetResource {
	renames := map[string]string{}
	for _, rename := range t.Renames {
		renames[rename.From.String()] = rename.To.String()
	}
	if t.Kind == rules.FileStorage {
		t.Mode = "" // a file is always replaced
	}
	return TargetResource{t.ID, t.Revision, TargetSettings{t.Name, t.AppliesTo.String(), t.Kind, t.Location, t.Connection, t.RunConfigName, t.Mode, t.OnApproval, renames, t.Variables}, nil}
}

// ExportResource is how one table stands at one target.
type ExportResource struct {
	Target        string             `json:"target"`
	Table         string             `json:"table_fqn"`
	State         rules.ExportState  `json:"state" enum:"current,behind,not_exported,failed,exporting"`
	Location      string             `json:"location"`
	RunConfigName string             `json:"run_config_name,omitempty"`
	LiveRules     int                `json:"live_rules"`
	ExportedRules int                `json:"exported_rules"`
	Digest        rules.ExportDigest `json:"digest" doc:"Send it with an export, to write only what was seen. A diff's also covers what the target held."`
	ExportedBy    string             `json:"exported_by,omitempty"`
	ExportedAt    time.Time          `json:"exported_at,omitzero"`
	Error         string             `json:"error,omitempty"`
	Diff          *string            `json:"diff,omitempty" doc:"From the diff route: each line after -, + or a space. Empty if nothing would change."`
	Warnings      []string           `json:"warnings,omitempty" doc:"From the diff route: what to know before exporting."`
}

func exportResource(s rules.ExportStatus) ExportResource {
	return ExportResource{s.Target.Name, s.Table.String(), s.State, s.Destination().Location, s.Destination().RunConfigName,
		len(s.Live), len(s.Last.Documents), s.Digest, s.Last.ExportedBy, s.Last.ExportedAt, s.Last.Error, nil, nil}
}

// NewExport is the body that writes a table's live rules to a target.
type NewExport struct {
	Target string             `json:"target"`
	Table  string             `json:"table_fqn"`
	Digest rules.ExportDigest `json:"digest,omitempty"`
}

func (a api) addExports() {
	serve(a, endpoint{"GET /export-targets", rules.MayView, "list-export-targets", "List the export targets"},
		func(ctx context.Context, caller rules.Caller, _ *struct{}) (*answer[List[TargetResource]], error) {
			targets, err := a.Exports.Targets(ctx, caller)
			return wholeList(targets, targetResource), err
		})
	serveAs(a, http.StatusCreated, endpoint{"POST /export-targets", rules.MayApprove, "create-export-target", "Say where pipelines load rules from"},
		func(ctx context.Context, caller rules.Caller, in *struct{ Body TargetSettings }) (*answer[TargetResource], error) {
			return a.storeTarget(ctx, caller, rules.Head{}, in.Body)
		})
	serve(a, endpoint{"PUT /export-targets/{id}", rules.MayApprove, "change-export-target", "Change an export target"},
		func(ctx context.Context, caller rules.Caller, in *struct {
			ByID
			Body TargetResource
		}) (*answer[TargetResource], error) {
			return a.storeTarget(ctx, caller, rules.Head{ID: in.ID, Revision: in.Body.Revision}, in.Body.TargetSettings)
		})
	serveAs(a, http.StatusNoContent, endpoint{"DELETE /export-targets/{id}", rules.MayApprove, "delete-export-target", "Delete an export target"},
		func(ctx context.Context, caller rules.Caller, in *ByID) (*struct{}, error) {
			return &struct{}{}, a.Exports.DeleteTarget(ctx, caller, in.ID)
		})
	serve(a, endpoint{"GET /exports", rules.MayView, "list-exports", "Compare what is exported with what is live"}, a.exportStatuses)
	serve(a, endpoint{"GET /exports/diff", rules.MayApprove, "diff-export", "Show what an export would change at its target"}, a.exportDiff)
	serve(a, endpoint{"POST /exports", rules.MayApprove, "export-rules-to-target", "Write a table's live rules to a target; poll the list while it is exporting"}, a.startExport)
}

func (a api) storeTarget(ctx context.Context, caller rules.Caller, head rules.Head, given TargetSettings) (_ *answer[TargetResource], err error) {
	target := rules.ExportTarget{Head: head, Name: given.Name, Kind: given.Kind, Location: given.Location, Connection: given.Connection,
		RunConfigName: given.RunConfigName, Mode: given.Mode, OnApproval: given.OnApproval, Variables: given.Variables}
	if target.AppliesTo, err = parseAppliesTo(given.AppliesTo); err != nil {
		return nil, err
	}
	for _, from := range slices.Sorted(maps.Keys(given.Renames)) {
		target.Renames = append(target.Renames, parseRename(from, given.Renames[from]))
	}
	if target, err = a.Exports.SaveTarget(ctx, caller, target); err != nil {
		return nil, err
	}
	resource := targetResource(target)
	resource.Warnings, err = a.Exports.Doubts(ctx, caller, target)
	return &answer[TargetResource]{resource}, err
}

func (a api) exportStatuses(ctx context.Context, caller rules.Caller, in *struct {
	Table  string            `query:"table"`
	Target string            `query:"target"`
	State  rules.ExportState `query:"state" enum:"current,behind,not_exported,failed,exporting"`
	Paging
}) (*answer[List[ExportResource]], error) {
	table, err := optionalTable("table", in.Table)
	if err != nil {
		return nil, err
	}
	page, err := a.Exports.Statuses(ctx, caller, rules.ExportFilter{Table: table, Target: in.Target, State: in.State, Paging: in.parse()})
	return listOf(page, exportResource), err
}

func (a api) exportDiff(ctx context.Context, caller rules.Caller, in *struct {
	Table  string `query:"table" required:"true"`
	Target string `query:"target" required:"true"`
}) (*answer[ExportResource], error) {
	table, err := requiredTable("table", in.Table)
	if err != nil {
		return nil, err
	}
	diff, err := a.Exports.Diff(ctx, caller, in.Target, table)
	resource := exportResource(diff.ExportStatus)
	resource.Diff, resource.Warnings = new(strings.Join(lists.Map(diff.Lines, signed), "")), diff.Notices
	return &answer[ExportResource]{resource}, err
}

func signed(line rules.LineChange) string {
	switch {
	case line.Before == 0:
		return "+" + line.Text + "\n"
	case line.After == 0:
		return "-" + line.Text + "\n"
	}
	return " " + line.Text + "\n"
}

func (a api) startExport(ctx context.Context, caller rules.Caller, in *struct{ Body NewExport }) (*answer[ExportResource], error) {
	table, err := requiredTable("table_fqn", in.Body.Table)
	if err == nil {
		err = a.Exports.Start(ctx, caller, []studio.ExportOrder{{Target: in.Body.Target, Table: table, Seen: in.Body.Digest}})
	}
	if err != nil {
		return nil, err
	}
	status, err := a.Exports.Status(ctx, caller, in.Body.Target, table)
	return &answer[ExportResource]{exportResource(status)}, err
}

// warnings says what keeps a rule that has just been approved from service. The approval stands either way.
func (a api) warnings(ctx context.Context, caller rules.Caller, d rules.Document) (warnings []string) {
	service, err := a.service(ctx, caller, d)
	if err != nil {
		warnings = append(warnings, "Its grants and exports could not be checked. "+a.problemOf(ctx, err).Detail)
	}
	for _, grant := range service.Missing {
		warnings = append(warnings, fmt.Sprintf("Schedules run as the app, which cannot read %s. Its owner can run:\n%s", grant.Table, grant.Statement))
	}
	for _, status := range service.Exports {
		if status.State == rules.ExportFailed {
			warnings = append(warnings, fmt.Sprintf("The export to %s failed. %s", status.Target.Name, status.Last.Error))
		}
	}
	return warnings
}
