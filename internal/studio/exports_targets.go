package studio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/store"
)

// Targets lists the targets that apply to some table that the caller may see.
func (e *Exports) Targets(ctx context.Context, caller rules.Caller) ([]rules.ExportTarget, error) {
	targets, err := e.state.ExportTargets(store.Recent(ctx))
	return lists.Map(visibleTargets(caller, targets), func(t rules.ExportTarget) rules.ExportTarget { return withinScope(caller, t) }), err
}

func visibleTargets(caller rules.Caller, targets []rules.ExportTarget) []rules.ExportTarget {
	return slices.DeleteFunc(slices.Clone(targets), func(t rules.ExportTarget) bool { return !caller.CanSomewhereIn(rules.MayView, t.AppliesTo.Scope()) })
}

// Target returns one target, to someone who may change it.
func (e *Exports) Target(ctx context.Context, caller rules.Caller, id string) (rules.ExportTarget, error) {
	target, err := e.state.ExportTarget(ctx, id)
	if err == nil && target.Deleted {
		err = rules.Errorf(rules.ErrNotFound, "This export target has been deleted.")
	}
	return target, cmp.Or(err, caller.Require(rules.MayApprove, target.AppliesTo.Scope()))
}

// BlankTarget is what a new target starts as, in this installation.
func (e *Exports) BlankTarget() rules.ExportTarget {
	blank := rules.ExportTarget{Name: "default", Kind: rules.FileStorage, Location: "checks", RunConfigName: rules.DefaultRunConfigName, Mode: rules.ExportAppend}
	if e.places.Workspace != nil {
		blank.Kind, blank.Location = rules.DeltaStorage, ""
	}
	return blank
}

// Folder says where files go: the volume that is offered, or else the folder on this machine.
func (e *Exports) Folder() string { return cmp.Or(e.places.Volume, e.places.Folder) }

// ReachesVolumes reports whether files can go to Databricks.
func (e *Exports) ReachesVolumes() bool { return e.places.Workspace != nil }

// SaveTarget stores a new target or, given the id and revision that the caller saw, changes one.
// Its name and what it applies to make it the target that it is, and so do not change.
func (e *Exports) SaveTarget(ctx context.Context, caller rules.Caller, target rules.ExportTarget) (rules.ExportTarget, error) {
	if err := caller.Require(rules.MayApprove, target.AppliesTo.Scope()); err != nil {
		return target, err
	}
	target.Name, target.Location = strings.ToLower(strings.TrimSpace(target.Name)), strings.TrimSuffix(strings.TrimSpace(target.Location), "/")
	target.RunConfigName = cmp.Or(strings.TrimSpace(target.RunConfigName), rules.DefaultRunConfigName)
	target.Connection, target.Mode = strings.TrimSpace(target.Connection), cmp.Or(target.Mode, rules.ExportAppend)
	if target.Kind != rules.PostgresStorage {
		target.Connection = ""
	}
	if err := e.validate(target).Err(); err != nil {
		return target, err
	}
	id, action := ExportID(target.Name, target.AppliesTo), rules.ActionUpdate
	stored, err := e.state.ExportTarget(ctx, id)
	switch {
	case err != nil && !errors.Is(err, rules.ErrNotFound):
		return target, err
	case target.ID == "" && err == nil && !stored.Deleted:
		return target, rules.InvalidField("name", "These tables have a target of this name already. Change that one, or choose another name.")
	case target.ID == "":
		target.ID, target.Revision, action, stored = id, stored.Revision, rules.ActionCreate, rules.ExportTarget{}
	case target.ID != id:
		return target, rules.InvalidField("name", "A target keeps its name and its tables. Make a new one, and delete this.")
	}
	others, err := e.state.ExportTargets(ctx)
	if err := cmp.Or(err, requireOwnPlace(target, others), mayUsePlace(caller, target, stored, others), mayGiveValues(caller, target.Variables, stored.Variables)); err != nil {
		return target, err
	}
	target.Record(entry(caller.Email, action, rules.SubjectExport, describeTarget(target)))
	err = e.state.SaveExportTarget(ctx, target)
	target.Revision++
	return target, err
}

// requireOwnPlace refuses the twin of another target. Targets that clash for only some tables fail when those are exported.
func requireOwnPlace(target rules.ExportTarget, others []rules.ExportTarget) error {
	for _, other := range others {
		if other.ID != target.ID && other.AppliesTo.Is(target.AppliesTo) && slices.Equal(other.Renames, target.Renames) &&
			other.DestinationOf(anyTable).Key() == target.DestinationOf(anyTable).Key() {
			return rules.InvalidField("location", "The target %s writes these tables' rules there already. Give this one another location or run config name.", other.Name)
		}
	}
	return nil
}

// anyTable stands in where only the shape of a destination matters.
var anyTable = rules.TableName{Catalog: "c", Schema: "s", Table: "t"}

// DeleteTarget stops exports to a target. What has been written there stays.
func (e *Exports) DeleteTarget(ctx context.Context, caller rules.Caller, id string) error {
	target, err := e.Target(ctx, caller, id)
	if err != nil {
		return err
	}
	target.Deleted = true
	target.Record(entry(caller.Email, rules.ActionDelete, rules.SubjectExport, describeTarget(target)))
	return e.state.SaveExportTarget(ctx, target)
}

func describeTarget(t rules.ExportTarget) string {
	return fmt.Sprintf("The export target %s of %s: %s %s as %s (%s, on approval: %t, renames: %v, variables: %v)",
		t.Name, cmp.Or(t.AppliesTo.String(), "all tables"), t.Kind, t.Location, t.RunConfigName, t.Mode, t.OnApproval, t.Renames, t.Variables)
}

var (
	targetName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,39}$`)
	// runConfigName is what DQX takes when it overwrites in Delta.
	runConfigName = regexp.MustCompile(`^(?:[A-Za-z0-9_.-]|\{catalog\}|\{schema\}|\{table\}){1,200}$`)
)

func (e *Exports) validate(t rules.ExportTarget) (problems rules.Problems) {
	refuse := func(field, format string, args ...any) {
		problems = append(problems, rules.Problem{Field: field, Message: fmt.Sprintf(format, args...)})
	}
	shared := t.AppliesTo.Table == ""
	if !targetName.MatchString(t.Name) {
		refuse("name", "Give a short name of letters, digits, _ and -, such as uat or production.")
	}
	if !runConfigName.MatchString(t.RunConfigName) {
		refuse("run_config_name", "Use letters, digits, _ . and -, and {catalog}, {schema} or {table}.")
	} else if shared && !strings.Contains(t.RunConfigName, "{table}") {
		refuse("run_config_name", "Put {table} in it, or each table's rules would replace the last one's.")
	}
	if shared && t.NamesOneFile() {
		refuse("location", "Give a folder. One file can hold only one table's rules.")
	}
	if t.Mode != rules.ExportAppend && t.Mode != rules.ExportOverwrite {
		refuse("mode", "The modes are append and overwrite.")
	}
	for i, rename := range t.Renames {
		if rename.From.Catalog == "" || rename.To.Catalog == "" || (rename.From.Schema == "") != (rename.To.Schema == "") {
			refuse("renames", "Map a catalog to a catalog, or a catalog.schema to a catalog.schema.")
		} else if slices.ContainsFunc(t.Renames[:i], func(earlier rules.Rename) bool { return earlier.From.Folded() == rename.From.Folded() }) {
			refuse("renames", "%s is mapped twice.", rename.From)
		}
	}
	_, locationErr := oneLine("location", t.Location)
	if locationErr == nil {
		_, locationErr = e.places.Open(t.DestinationOf(anyTable))
	}
	return slices.Concat(problems, validateVariables(t.Variables), rules.ProblemsOf(locationErr))
}
