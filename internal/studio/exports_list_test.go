package studio

import (
	"fmt"
	"testing"

	"dqstudio/internal/export"
	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/store"
)

func TestTheKeptListShowsAnExportWhileItIsUnderWay(t *testing.T) {
	stored, err := store.Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer stored.Close()
	e, targets := newExports(stored.State, nil, export.Places{}), []rules.ExportTarget{{Name: "uat"}}
	defer e.close()
	var id string
	for _, name := range []string{"a", "b"} {
		table := rules.TableName{Catalog: "c", Schema: "s", Table: name}
		id = ExportID("uat", table)
		record := rules.ExportRecord{Head: rules.Head{ID: id}, Target: "uat", Table: table, Home: table.Scope(), Documents: []string{"gone"}, Digest: "old"}
		record.Record(rules.AuditEntry{})
		if err := stored.State.SaveExportRecord(t.Context(), record); err != nil {
			t.Fatal(err)
		}
	}
	for n, second := range []rules.ExportState{rules.ExportBehind, rules.ExportRunning, rules.ExportBehind} {
		if clear(e.waiting); second == rules.ExportRunning {
			e.waiting[id] = 1
		}
		all, err := e.placed(t.Context(), targets, []rules.Scope{everywhere}, rules.ExportFilter{})
		got := lists.Map(all, func(status *placedStatus) rules.ExportState { return status.State })
		if want := []rules.ExportState{rules.ExportBehind, second}; err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("look %d: got %v, %v, want %v", n, got, err, want)
		}
	}
}
