package store

import (
	"errors"
	"testing"
	"time"

	"dqstudio/rules"
)

func TestProfilesAndTheLibraryAreKept(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, s *Store) {
		ctx, name := t.Context(), rules.TableName{Catalog: "local", Schema: "main", Table: "Orders"}
		for i, id := range []string{"old", "new"} {
			p := rules.Profile{ID: id, Table: name, TakenAt: time.Unix(int64(i+1), 0).UTC(), Rows: 7, Columns: []rules.ColumnProfile{{Name: "it's ?"}}}
			if err := s.Results.AddProfile(ctx, p); err != nil {
				t.Fatal(err)
			}
		}
		name.Table = "ORDERS"
		history, err := s.Results.ProfileHistory(ctx, name, rules.Paging{Limit: 1})
		if err != nil || len(history.Items) != 1 || history.Items[0].ID != "new" || history.Items[0].Rows != 7 || history.Items[0].Columns != nil || history.Next == "" {
			t.Errorf("the history is %+v, %v", history, err)
		}
		if found, err := s.Results.Profiles(ctx, "old"); err != nil || len(found) != 1 || found[0].Columns[0].Name != "it's ?" || found[0].Table.Table != "Orders" {
			t.Errorf("the profile is %+v, %v", found, err)
		}

		template := rules.Template{Head: rules.Head{ID: "t"}, Versions: []rules.Rule{rules.NewRule("is_not_null")}}
		save := func() error {
			changed := template
			changed.Record(rules.AuditEntry{At: time.Now(), Subject: rules.SubjectTemplate})
			return s.State.SaveTemplate(ctx, changed)
		}
		if first, stale := save(), save(); first != nil || !errors.Is(stale, rules.ErrConflict) {
			t.Errorf("saving gave %v, and a stale save %v", first, stale)
		}
		if all, err := s.State.Templates(ctx); err != nil || len(all) != 1 || all[0].Revision != 1 || !all[0].Rule().Equal(template.Rule().Value) {
			t.Errorf("the library is %+v, %v", all, err)
		}
	})
}
