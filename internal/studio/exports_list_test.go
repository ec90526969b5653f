package studio

import (
	"fmt"
	"testing"

	"dqstudio/internal/export"
	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/store"
)

var uat = []rules.ExportTarget{{Name: "uat"}}

// exportsAfter has recorded some exports to uat, of tables that are named a, b and so on.
func exportsAfter(t *testing.T, records ...rules.ExportRecord) *Exports {
	stored, err := store.Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	e := newExports(stored.State, nil, export.Places{})
	t.Cleanup(func() { e.close(); stored.Close() })
	for n, record := range records {
		table := rules.TableName{Catalog: "c", Schema: "s", Table: string(rune('a' + n))}
		record.ID, record.Target, record.Table, record.Home, record.Digest = ExportID("uat", table), "uat", table, table.Scope(), "old"
		record.Record(rules.AuditEntry{})
		if err := stored.State.SaveExportRecord(t.Context(), record); err != nil {
			t.Fatal(err)
		}
	}
	return e
}

func TestEachOrderIsKeptApartAndAnEmptiedTableIsLeftOut(t *testing.T) {
	held := []string{"gone"}
	e := exportsAfter(t, rules.ExportRecord{Documents: held}, rules.ExportRecord{}, rules.ExportRecord{Documents: held, Error: "refused"})
	for urgentFirst, want := range map[bool]string{false: "[a c]", true: "[c a]"} {
		all, err := e.placed(t.Context(), uat, []rules.Scope{everywhere}, rules.ExportFilter{UrgentFirst: urgentFirst})
		if got := lists.Map(all, func(status *placedStatus) string { return status.Table.Table }); err != nil || fmt.Sprint(got) != want {
			t.Errorf("urgent first %v: got %v, %v, want %s", urgentFirst, got, err, want)
		}
	}
}

func TestTheKeptListShowsAnExportWhileItIsUnderWay(t *testing.T) {
	behind := rules.ExportRecord{Documents: []string{"gone"}}
	e, id := exportsAfter(t, behind, behind), ExportID("uat", rules.TableName{Catalog: "c", Schema: "s", Table: "b"})
	for n, second := range []rules.ExportState{rules.ExportBehind, rules.ExportRunning, rules.ExportBehind} {
		if clear(e.waiting); second == rules.ExportRunning {
			e.waiting[id] = 1
		}
		all, err := e.placed(t.Context(), uat, []rules.Scope{everywhere}, rules.ExportFilter{})
		got := lists.Map(all, func(status *placedStatus) rules.ExportState { return status.State })
		if want := []rules.ExportState{rules.ExportBehind, second}; err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("look %d: got %v, %v, want %v", n, got, err, want)
		}
	}
}
