package studio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/lists"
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
	Seen rules.ExportDigest
	// unattended is set if an approval asked for it, and so nobody has looked at the destination.
	unattended bool
}

func (o ExportOrder) isFor(status rules.ExportStatus) bool {
	return status.Target.Name == o.Target && status.Table.Is(o.Table)
}

func tablesOrdered(orders []ExportOrder) []rules.TableName {
	return lists.Map(orders, func(order ExportOrder) rules.TableName { return order.Table })
}

// Start writes in the background, with the caller's rights. It returns when that is done, or after a moment.
func (e *Exports) Start(ctx context.Context, caller rules.Caller, orders []ExportOrder) error {
	targets, err := e.state.ExportTargets(ctx)
	if err != nil {
		return err
	}
	all, err := e.statuses(ctx, targets, caller.Scopes(rules.MayView), tablesOrdered(orders)...)
	if err != nil {
		return err
	}
	for _, order := range orders {
		at := slices.IndexFunc(all, order.isFor)
		if at < 0 {
			return errNothingToExport(visibleTargets(caller, targets), order.Target, order.Table)
		} else if err := cmp.Or(caller.Require(rules.MayApprove, all[at].Home), order.stillHolds(all[at])); err != nil {
			return err
		}
		// Reading many destinations would outlast a request. Each is read again before it is written.
		if len(orders) == 1 && order.Seen.Held() != "" {
			if found, err := e.compare(ctx, caller, all[at]); err == nil && order.mayReplace(found) != nil {
				return order.mayReplace(found)
			}
		}
	}
	e.launch(ctx, caller, orders)
	return nil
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
		var tables []rules.TableName
		if tables, err = e.state.TablesEverNamed(ctx, slices.Collect(maps.Keys(approved))); err == nil {
			all, err = e.statuses(ctx, targets, caller.Scopes(rules.MayApprove), tables...)
		}
	}
	if err != nil {
		slog.ErrorContext(ctx, "approved rules could not be exported, and show as behind", "error", err)
	}
	// A table that its rules have left gives its place up before another takes it.
	slices.SortStableFunc(all, func(a, b rules.ExportStatus) int { return cmp.Compare(min(len(a.Live), 1), min(len(b.Live), 1)) })
	var orders []ExportOrder
	for _, status := range all {
		if status.Target.OnApproval && slices.ContainsFunc(slices.Concat(status.Live, status.Last.Documents), func(id string) bool { return approved[id] }) {
			orders = append(orders, ExportOrder{Target: status.Target.Name, Table: status.Table, unattended: true})
		}
	}
	e.launch(ctx, caller, orders)
}

func (e *Exports) launch(ctx context.Context, caller rules.Caller, orders []ExportOrder) {
	done := make(chan struct{})
	e.mu.Lock()
	for _, order := range orders {
		e.waiting[ExportID(order.Target, order.Table)]++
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
		id := ExportID(order.Target, order.Table)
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
	record, err := e.recordOf(ctx, status)
	if err != nil {
		return err
	}
	destination := status.Destination()
	found, err := e.compare(ctx, caller, status)
	if err = cmp.Or(err, order.stillHolds(status), order.mayReplace(found)); err == nil {
		err = found.storage.Save(ctx, found.list, status.Target.Mode)
	}
	summary := fmt.Sprintf("Exported the live rules of %s (%d) to %s", status.Table, len(found.list), destination)
	if err == nil {
		record.Home = status.Home
		record.Destination, record.Digest, record.Documents = destination.Key(), status.Digest.Holding(derivedID(found.after)), status.Live
		record.ExportedBy, record.ExportedAt, record.Error = caller.Email, now(), ""
	} else {
		summary = fmt.Sprintf("Failed to export the live rules of %s to %s", status.Table, destination)
		record.Error = "The export could not be done. The studio's log has the cause."
		if known, ok := errors.AsType[*rules.Error](err); ok {
			record.Error = known.Message
		} else {
			slog.ErrorContext(ctx, "an export failed", "table", status.Table.String(), "error", err)
		}
	}
	record.Record(entry(caller.Email, rules.ActionUpdate, rules.SubjectExport, summary))
	return e.state.SaveExportRecord(ctx, record)
}

// recordOf looks beyond the caller's scope, since a cross-table rule's name may have been another
// schema's. The record stays with that schema for as long as its checks are at the target.
func (e *Exports) recordOf(ctx context.Context, status rules.ExportStatus) (rules.ExportRecord, error) {
	record := status.Last
	if record.ID == "" && status.Table.IsCrossTable() {
		earlier, err := e.state.ExportRecords(ctx, []rules.Scope{everywhere}, status.Table.Key())
		if err != nil {
			return record, err
		} else if at := slices.IndexFunc(earlier, func(r rules.ExportRecord) bool { return r.Target == status.Target.Name }); at >= 0 {
			record = earlier[at]
		}
	}
	if len(record.Documents) == 0 {
		record.Home = status.Home
	}
	record.ID, record.Target, record.Table = ExportID(status.Target.Name, status.Table), status.Target.Name, status.Table
	return record, nil
}
