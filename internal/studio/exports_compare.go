package studio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"dqstudio/internal/export"
	"dqstudio/rules"
	"dqstudio/store"
)

// comparison is what a destination holds, beside the live rules as its target is to have them.
type comparison struct {
	rules.ExportStatus
	storage       export.Storage
	versions      []rules.Version
	list          []rules.Rule
	before, after string
}

func (c comparison) wasExportedHere() bool { return c.Last.Destination == c.Destination().Key() }

func (c comparison) holdsLastExport() bool {
	return c.wasExportedHere() && c.Last.Digest.Held() == derivedID(c.before)
}

// losesOthersWork reports whether an export would replace checks that the studio did not write.
func (c comparison) losesOthersWork() bool {
	held := strings.TrimSpace(c.before)
	return held != "" && held != "[]" && c.before != c.after && !c.holdsLastExport()
}

func (o ExportOrder) stillHolds(status rules.ExportStatus) error {
	if o.Seen != "" && o.Seen.Rules() != status.Digest {
		return errRulesChanged(o.Table)
	}
	return nil
}

func errRulesChanged(table rules.TableName) error {
	return rules.Errorf(rules.ErrConflict, "The live rules of %s, or the target, have changed meanwhile. Load the difference again, and look at it.", table)
}

// mayReplace keeps an export from destroying checks that nobody has seen go. A script that names no
// digest asks for whatever is live, but even that never takes over someone's file.
func (o ExportOrder) mayReplace(c comparison) error {
	insists := o.Seen == "" && !o.unattended
	switch seen := o.Seen.Held(); {
	case !c.losesOthersWork(), seen == derivedID(c.before):
		return nil
	case seen != "":
		return rules.Errorf(rules.ErrConflict, "The target has changed since it was compared, at %s. Load the difference again, and look at it.", c.Destination())
	case insists && (c.wasExportedHere() || c.Target.Kind != rules.FileStorage):
		return nil
	}
	return rules.Errorf(rules.ErrConflict, "The studio did not write the checks in %s, so they were left alone. Review it first.", c.Destination())
}

// Diff reads a destination with the caller's rights, and says what an export would change there.
func (e *Exports) Diff(ctx context.Context, caller rules.Caller, target string, table rules.TableName) (diff rules.ExportDiff, err error) {
	if diff.ExportStatus, err = e.Status(ctx, caller, target, table); err != nil {
		return diff, err
	}
	found, err := e.compare(ctx, caller, diff.ExportStatus)
	if err != nil {
		return diff, err
	}
	settings, err := e.state.Settings(ctx)
	diff.Digest, diff.Notices = diff.Digest.Holding(derivedID(found.before)), found.notices(settings.Variables)
	if found.before == found.after || err != nil {
		return diff, err
	}
	diff.Lines = diffLines(found.before, found.after)
	if diff.State == rules.ExportCurrent {
		diff.State = rules.ExportBehind
		if !found.holdsLastExport() {
			err = e.recordDrift(ctx, caller, found.ExportStatus)
		}
	}
	return diff, err
}

// recordDrift keeps the list from calling an export up to date that is known not to be.
func (e *Exports) recordDrift(ctx context.Context, caller rules.Caller, status rules.ExportStatus) error {
	record := status.Last
	record.Digest = record.Digest.Overtaken()
	record.Record(entry(caller.Email, rules.ActionUpdate, rules.SubjectExport, fmt.Sprintf("Found that %s was changed outside the studio", status.Destination())))
	if err := e.state.SaveExportRecord(ctx, record); !errors.Is(err, rules.ErrConflict) {
		return err
	}
	return nil // an export has ended meanwhile, and knows better
}

func (c comparison) notices(known map[string]string) (notices []string) {
	switch {
	case c.wasExportedHere() && !c.holdsLastExport() && c.before != c.after:
		notices = append(notices, "This was changed outside the studio since the last export. Exporting undoes that.")
	case c.losesOthersWork():
		notices = append(notices, "The studio did not write the checks that are there. Exporting replaces them: to keep them, import them as rules first.")
	}
	if len(c.Last.Documents) > 0 && !c.wasExportedHere() {
		notices = append(notices, "These rules were last exported somewhere else. They stay there, and will no longer be kept up to date.")
	}
	if renames := c.Target.Renames; len(renames) > 0 && len(c.versions) > 0 && len(idleRenames(renames, c.versions)) == len(renames) {
		notices = append(notices, "None of the target's renames applies to these rules, so their tables keep their names.")
	}
	if unfilled := variablesIn(c.list, known); len(unfilled) > 0 {
		notices = append(notices, "These variables have no value on the target, so the pipeline must give them one: "+strings.Join(unfilled, ", ")+".")
	}
	if slices.ContainsFunc(c.list, rules.Rule.HasTolerance) {
		notices = append(notices, toleranceNotice)
	}
	return notices
}

func (e *Exports) compare(ctx context.Context, caller rules.Caller, status rules.ExportStatus) (found comparison, err error) {
	found.ExportStatus = status
	if found.storage, err = e.places.Open(status.Destination()); err != nil {
		return found, err
	}
	if err := e.requireUnclaimed(ctx, caller, status); err != nil {
		return found, err
	}
	if found.versions, err = e.liveVersions(ctx, status); err != nil {
		return found, err
	}
	if found.list, err = e.promoted(ctx, caller, status, found.versions); err != nil {
		return found, err
	}
	found.before, found.after, err = found.storage.Compare(ctx, found.list)
	return found, cmp.Or(err, found.maySee(caller))
}

func (e *Exports) liveVersions(ctx context.Context, status rules.ExportStatus) ([]rules.Version, error) {
	live, err := e.state.Documents(ctx, store.DocumentQuery{Kind: rules.KindRule, Scopes: []rules.Scope{everywhere},
		DocumentFilter: rules.DocumentFilter{Table: status.Table, Status: rules.StatusLive}})
	if err != nil {
		return nil, err
	}
	var versions []rules.Version
	for _, id := range status.Versions {
		if at := slices.IndexFunc(live.Items, func(d rules.Document) bool { return d.Approved.ID == id }); at >= 0 {
			versions = append(versions, live.Items[at].Approved)
		}
	}
	if len(versions) != len(status.Versions) {
		return nil, errRulesChanged(status.Table)
	}
	return versions, nil
}

// requireUnclaimed refuses a destination that another table, or another target of this one, is exported to.
func (e *Exports) requireUnclaimed(ctx context.Context, caller rules.Caller, status rules.ExportStatus) error {
	others, err := e.state.ExportsTo(ctx, status.Destination())
	if err != nil {
		return err
	}
	targets, err := e.state.ExportTargets(ctx)
	for _, other := range others {
		stillThere := func(t rules.ExportTarget) bool {
			return t.Name == other.Target && t.DestinationOf(other.Table).Key() == other.Destination
		}
		switch {
		case len(other.Documents) == 0:
		case !other.Table.Is(status.Table), !caller.Can(rules.MayApprove, other.Home):
			return rules.Errorf(rules.ErrInvalid, "The rules of another table are in %s, and these would replace them. Give the target a run config name that tells the two apart.", status.Destination())
		case other.Target != status.Target.Name && slices.ContainsFunc(rules.TargetsOf(other.Table, other.Home, targets), stillThere):
			return rules.Errorf(rules.ErrInvalid, "The target %s writes to %s too. Give one of them another location or run config name.", other.Target, status.Destination())
		}
	}
	return err
}
