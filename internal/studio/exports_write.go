package studio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"dqstudio/internal/export"
	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
	"dqstudio/store"
)

const (
	// exportPatience is how long a request waits, so that a quick export needs no polling.
	exportPatience = 2 * time.Second
	exportLimit    = 15 * time.Minute
)

// ExportOrder asks for one table's live rules to be written to one target.
type ExportOrder struct {
	Target string
	Table  rules.TableName
	// Seen is the Digest of the status or diff that the caller saw. With "", whatever is live is written.
	Seen string
}

// Diff reads a destination with the caller's rights, and says what an export would change there.
func (e *Exports) Diff(ctx context.Context, caller rules.Caller, target string, table rules.TableName) (diff rules.ExportDiff, err error) {
	if diff.ExportStatus, err = e.Status(ctx, caller, target, table); err != nil {
		return diff, err
	}
	storage, list, err := e.prepare(ctx, diff.ExportStatus)
	if err != nil {
		return diff, err
	}
	before, after, err := storage.Compare(ctx, list)
	if before != after {
		diff.Lines = diffLines(before, after)
	}
	if slices.ContainsFunc(list, rules.Rule.HasTolerance) {
		diff.Notice = toleranceNotice
	}
	if last := diff.Last; len(last.Documents) > 0 && last.Destination != diff.Destination().Key() {
		diff.Notice += " These rules were last exported somewhere else. They stay there, and will no longer be kept up to date."
	}
	return diff, err
}

// Start writes in the background, with the caller's rights. It returns when that is done, or after a moment.
func (e *Exports) Start(ctx context.Context, caller rules.Caller, orders []ExportOrder) error {
	targets, err := e.state.ExportTargets(ctx)
	if err != nil {
		return err
	}
	var only rules.TableName
	if len(orders) == 1 {
		only = orders[0].Table
	}
	all, err := e.statuses(ctx, targets, caller.Scopes(rules.MayView), only)
	if err != nil {
		return err
	}
	for _, order := range orders {
		at := slices.IndexFunc(all, func(s rules.ExportStatus) bool { return s.Target.Name == order.Target && s.Table.Is(order.Table) })
		if at < 0 {
			return errNothingToExport(order.Target, order.Table)
		} else if err := cmp.Or(caller.Require(rules.MayApprove, all[at].Home), order.stillHolds(all[at])); err != nil {
			return err
		}
	}
	e.launch(ctx, caller, orders)
	return nil
}

func (o ExportOrder) stillHolds(status rules.ExportStatus) error {
	if o.Seen != "" && o.Seen != status.Digest {
		return errRulesChanged(o.Table)
	}
	return nil
}

func errRulesChanged(table rules.TableName) error {
	return rules.Errorf(rules.ErrConflict, "The live rules of %s, or the target, have changed meanwhile. Look at the difference again.", table)
}

// afterApproval exports to the targets that ask for it: the tables of the approved rules, and any that they have left.
func (e *Exports) afterApproval(ctx context.Context, caller rules.Caller, changed []rules.Document) {
	approved := map[string]bool{}
	for _, d := range changed {
		if d.Kind == rules.KindRule && slices.ContainsFunc(d.Changes, func(c rules.AuditEntry) bool { return c.Action == rules.ActionApprove }) {
			approved[d.ID] = true
		}
	}
	if len(approved) == 0 {
		return
	}
	ctx = context.WithoutCancel(ctx)
	targets, err := e.state.ExportTargets(ctx)
	var all []rules.ExportStatus
	if slices.ContainsFunc(targets, func(t rules.ExportTarget) bool { return t.OnApproval }) {
		all, err = e.statuses(ctx, targets, caller.Scopes(rules.MayApprove), rules.TableName{})
	}
	if err != nil {
		slog.ErrorContext(ctx, "approved rules could not be exported, and show as behind", "error", err)
	}
	// A table that its rules have left gives its place up before another takes it.
	slices.SortStableFunc(all, func(a, b rules.ExportStatus) int { return cmp.Compare(min(len(a.Live), 1), min(len(b.Live), 1)) })
	var orders []ExportOrder
	for _, status := range all {
		if status.Target.OnApproval && slices.ContainsFunc(slices.Concat(status.Live, status.Last.Documents), func(id string) bool { return approved[id] }) {
			orders = append(orders, ExportOrder{Target: status.Target.Name, Table: status.Table})
		}
	}
	e.launch(ctx, caller, orders)
}

func (e *Exports) launch(ctx context.Context, caller rules.Caller, orders []ExportOrder) {
	done := make(chan struct{})
	e.mu.Lock()
	for _, order := range orders {
		e.waiting[exportID(order.Target, order.Table)]++
	}
	if e.ending.Err() == nil {
		e.working.Go(func() {
			defer close(done)
			for _, order := range orders {
				e.perform(context.WithoutCancel(ctx), caller, order)
			}
		})
	}
	e.mu.Unlock()
	select {
	case <-done:
	case <-time.After(exportPatience):
	}
}

func (e *Exports) perform(ctx context.Context, caller rules.Caller, order ExportOrder) {
	e.turn <- struct{}{}
	defer func() {
		<-e.turn
		e.mu.Lock()
		defer e.mu.Unlock()
		id := exportID(order.Target, order.Table)
		if e.waiting[id]--; e.waiting[id] == 0 {
			delete(e.waiting, id)
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, exportLimit)
	defer cancel()
	defer context.AfterFunc(e.ending, cancel)()
	// Another process that wrote meanwhile may have been overwritten, so losing to its record means starting over.
	err := e.write(ctx, caller, order)
	for attempt := 0; errors.Is(err, rules.ErrConflict) && attempt < 3; attempt++ {
		err = e.write(ctx, caller, order)
	}
	if err != nil {
		slog.ErrorContext(ctx, "an export could not be recorded, and shows as behind", "table", order.Table.String(), "error", err)
	}
}

// write returns only the store's errors. A destination's go into the record.
func (e *Exports) write(ctx context.Context, caller rules.Caller, order ExportOrder) error {
	status, err := e.Status(ctx, caller, order.Target, order.Table)
	if err != nil {
		return err
	}
	record, destination := status.Last, status.Destination()
	record.ID, record.Target, record.Table, record.Home = exportID(order.Target, order.Table), order.Target, status.Table, status.Home
	storage, list, err := e.prepare(ctx, status)
	if err = cmp.Or(err, order.stillHolds(status)); err == nil {
		err = storage.Save(ctx, list, status.Target.Mode)
	}
	summary := fmt.Sprintf("Exported the %d live rules of %s to %s", len(list), status.Table, destination)
	if known, isKnown := errors.AsType[*rules.Error](err); err == nil {
		record.Destination, record.Digest, record.Documents = destination.Key(), status.Digest, status.Live
		record.ExportedBy, record.ExportedAt, record.Error = caller.Email, now(), ""
	} else if summary = fmt.Sprintf("Failed to export the live rules of %s to %s", status.Table, destination); isKnown {
		record.Error = known.Message
	} else {
		slog.ErrorContext(ctx, "an export failed", "table", status.Table.String(), "error", err)
		record.Error = "The export could not be done. The studio's log has the cause."
	}
	record.Record(entry(caller.Email, rules.ActionUpdate, rules.SubjectExport, summary))
	return e.state.SaveExportRecord(ctx, record)
}

// prepare returns a status's storage, and its live rules as that target is to have them.
func (e *Exports) prepare(ctx context.Context, status rules.ExportStatus) (export.Storage, []rules.Rule, error) {
	storage, err := e.places.Open(status.Destination())
	if err != nil {
		return nil, nil, err
	}
	if err := e.requireUnclaimed(ctx, status); err != nil {
		return nil, nil, err
	}
	live, err := e.state.Documents(ctx, store.DocumentQuery{Kind: rules.KindRule, Scopes: []rules.Scope{everywhere},
		DocumentFilter: rules.DocumentFilter{Table: status.Table, Status: rules.StatusLive}})
	if err != nil {
		return nil, nil, err
	}
	var versions []rules.Version
	for _, id := range status.Versions {
		if at := slices.IndexFunc(live.Items, func(d rules.Document) bool { return d.Approved.ID == id }); at >= 0 {
			versions = append(versions, live.Items[at].Approved)
		}
	}
	if len(versions) != len(status.Versions) {
		return nil, nil, errRulesChanged(status.Table)
	}
	list, err := e.promoted(ctx, status, versions)
	return storage, list, err
}

// requireUnclaimed refuses a destination that another table, or another target of this one, is exported to.
func (e *Exports) requireUnclaimed(ctx context.Context, status rules.ExportStatus) error {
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
		case !other.Table.Is(status.Table):
			return rules.Errorf(rules.ErrInvalid, "%s holds the rules of another table, which these would replace. Give the target a run config name that tells the two apart.", status.Destination())
		case other.Target != status.Target.Name && slices.ContainsFunc(rules.TargetsOf(other.Table, other.Home, targets), stillThere):
			return rules.Errorf(rules.ErrInvalid, "The target %s writes to %s too. Give one of them another location or run config name.", other.Target, status.Destination())
		}
	}
	return err
}

func (e *Exports) promoted(ctx context.Context, status rules.ExportStatus, live []rules.Version) (list []rules.Rule, err error) {
	target := status.Target
	for _, version := range live {
		rule := e.rules.parse(version).rule
		if filled := dqx.Substitute(rule, target.Variables); !filled.Equal(rule.Value) {
			// Whether a variable's value is a column or a word depends on the table.
			table, err := e.rules.tables.open(ctx, status.Table)
			if err != nil {
				return nil, err
			}
			rule = check.Normalize(filled, table.Table)
		}
		for _, name := range version.Tables {
			if !target.Mapped(name).Is(name) && check.HidesTable(rule, name) {
				return nil, rules.Errorf(rules.ErrInvalid, "“%s” names %s in SQL that cannot be read until its variables have values. Set them on the target.", version.Title, name)
			}
		}
		list = append(list, check.Exported(status.Table, check.MapTables(rule, version.Tables, target.Mapped)))
	}
	return list, nil
}
