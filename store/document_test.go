package store

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"dqstudio/rules"
)

func TestADocumentComesBackWhole(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, s *Store) {
		first := content("a.`b.c`.größe", `it's \d+ "quoted" ? $1 %`)
		first.Labels, first.Owner = []rules.Label{{Key: "tier", Value: "gold"}}, "Finance"
		live := commit(t, s, take(propose(rules.Document{}, "ann", first), "ann", rules.ActionSubmit, rules.ActionApprove))
		want := take(propose(live, "bob", content("__sql_check__/x", "second")), "cy", rules.ActionSubmit, rules.ActionReject)
		got := commit(t, s, want)
		want.Revision, want.Changes = 2, nil
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got  %+v\nwant %+v", got, want)
		}
		if !reflect.DeepEqual(got.Approved.Content, first) {
			t.Errorf("the live version is %+v", got.Approved.Content)
		}
		var actions []rules.Action
		for _, entry := range must(s.State.History(t.Context(), got.ID)) {
			actions = append(actions, entry.Action)
		}
		if fmt.Sprint(actions) != "[save submit approve save submit reject]" {
			t.Errorf("the history is %v", actions)
		}
	})
}

func TestOfRacingChangesExactlyOneWins(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, s *Store) {
		d := commit(t, s, propose(rules.Document{}, "ann", content("t", "first")))
		var winners atomic.Int32
		var racers sync.WaitGroup
		for i := range 12 {
			racers.Go(func() {
				mine := propose(d, fmt.Sprint("racer", i), content("t", fmt.Sprint("edit", i)))
				if lost, err := s.State.CommitDocuments(t.Context(), []rules.Document{mine}); err != nil {
					t.Error(err)
				} else if len(lost) == 0 {
					winners.Add(1)
				}
			})
		}
		racers.Wait()
		versions, history := must(s.State.Versions(t.Context(), d.ID)), must(s.State.History(t.Context(), d.ID))
		head := must(s.State.DocumentsByID(t.Context(), []string{d.ID}))[d.ID]
		if winners.Load() != 1 || len(versions) != 2 || len(history) != 2 || versions[1].ID != head.Current.ID {
			t.Errorf("%d winners left %d versions and %d audit entries", winners.Load(), len(versions), len(history))
		}
	})
}

func TestAnAuditEntrySurvivesADeathAfterTheCommit(t *testing.T) {
	s, session := openUnreliable(t)
	d := commit(t, s, propose(rules.Document{}, "ann", content("t", "first")))
	session.logWritesLeft.Store(1) // the copy before the head is written, but not the one after
	if _, err := s.State.CommitDocuments(t.Context(), []rules.Document{propose(d, "bob", content("t", "second"))}); !errors.Is(err, errDied) {
		t.Fatalf("got %v", err)
	}
	if versions := must(s.State.Versions(t.Context(), d.ID)); len(versions) != 2 {
		t.Errorf("the committed version is not listed: %v", versions)
	}
	d = must(s.State.DocumentsByID(t.Context(), []string{d.ID}))[d.ID]
	commit(t, s, take(d, "cy", rules.ActionSubmit))
	if history := must(s.State.History(t.Context(), d.ID)); len(history) != 3 || history[1].Actor != "bob" {
		t.Errorf("the history is %+v", history)
	}
}

func TestABulkChangeTakesAHandfulOfStatements(t *testing.T) {
	s, session := openUnreliable(t)
	batch := make([]rules.Document, 500)
	for i := range batch {
		batch[i] = propose(rules.Document{}, "ann", content("t", fmt.Sprint("rule", i)))
	}
	lost, err := s.State.CommitDocuments(t.Context(), batch)
	if statements := session.statements.Load(); err != nil || len(lost) > 0 || statements > 6 {
		t.Errorf("%d statements, %d lost, %v", statements, len(lost), err)
	}
}

func TestFilters(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, s *Store) {
		gold := content("uat.sales.orders", "Größe 100%")
		gold.Labels = []rules.Label{{Key: "Tier", Value: "Gold"}}
		live := commit(t, s, take(propose(rules.Document{}, "ann", gold), "ann", rules.ActionSubmit, rules.ActionApprove))
		edited := commit(t, s, propose(live, "bob", content("uat.sales.orders", "edited")))
		owned := content("uat.sales.Items", "owned")
		owned.Owner = "Cy"
		commit(t, s, take(propose(rules.Document{}, "ann", owned), "ann", rules.ActionSubmit))
		commit(t, s, propose(rules.Document{}, "ann", content("dev.hr.people", "private_1")))
		commit(t, s, take(propose(rules.Document{}, "ann", content("dev.hr.people", "gone")), "ann", rules.ActionDiscard))
		assign(t, s, rules.TableName{Catalog: "uat", Schema: "sales"}, rules.Ownership{Owner: "Team", Domain: "Sales"})
		assign(t, s, owned.Table, rules.Ownership{Domain: "Stock"})
		thread := rules.Comment{Head: rules.Head{ID: "c"}, ThreadID: "c", DocumentID: edited.ID}
		thread.Record(rules.AuditEntry{})
		if err := s.State.SaveComment(t.Context(), thread); err != nil {
			t.Fatal(err)
		}

		type filter = rules.DocumentFilter
		all := []rules.Scope{{}}
		for name, tt := range map[string]struct {
			scopes []rules.Scope
			filter filter
			want   string
		}{
			"everything but the discarded":  {all, filter{}, "private_1 owned edited"},
			"no scope sees nothing":         {nil, filter{}, ""},
			"a catalog":                     {[]rules.Scope{{Catalog: "UAT"}}, filter{}, "owned edited"},
			"a schema":                      {[]rules.Scope{{Catalog: "dev", Schema: "hr"}, {Catalog: "dev", Schema: "sales"}}, filter{}, "private_1"},
			"a table in another case":       {all, filter{Table: must(rules.ParseTableName("UAT.sales.items"))}, "owned"},
			"a status":                      {all, filter{Status: rules.StatusDiscarded}, "gone"},
			"a draft lost its label":        {all, filter{Label: "tier"}, ""},
			"which the live version keeps":  {all, filter{Status: rules.StatusLive, Label: "tier=gold"}, "edited"},
			"part of a label is no label":   {all, filter{Status: rules.StatusLive, Label: "tier=gol"}, ""},
			"text in any case":              {all, filter{Status: rules.StatusLive, Text: "100% GRÖ"}, "edited"},
			"wildcards are text":            {all, filter{Text: "_"}, "private_1"},
			"an inherited owner":            {all, filter{Owner: "team"}, "edited"},
			"a rule's own owner":            {all, filter{Owner: "cy"}, "owned"},
			"an inherited domain":           {all, filter{Domain: "sales"}, "edited"},
			"a table's own domain":          {all, filter{Domain: "Stock"}, "owned"},
			"a hand since the live version": {all, filter{Hand: "ann"}, "private_1 owned"},
			"no hand":                       {all, filter{NotHand: "ann"}, "edited"},
			"an open thread":                {all, filter{Discussed: true}, "edited"},
			"a source":                      {all, filter{Source: rules.SourceImport}, ""},
		} {
			query := DocumentQuery{Kind: rules.KindRule, Scopes: tt.scopes, DocumentFilter: tt.filter}
			found := titles(must(s.State.Documents(t.Context(), query)).Items)
			if count := must(s.State.CountDocuments(t.Context(), query)); strings.Join(found, " ") != tt.want || count != len(found) {
				t.Errorf("%s: got %q and the count %d, want %q", name, found, count, tt.want)
			}
		}
		tallies := must(s.State.Tallies(t.Context(), rules.KindRule, []string{"uat.sales.orders", "uat.sales.items"}))
		if want := "map[uat.sales.items:{0 1 0} uat.sales.orders:{1 0 1}]"; fmt.Sprint(tallies) != want {
			t.Errorf("the tallies are %v", tallies)
		}
	})
}

func assign(t *testing.T, s *Store, name rules.TableName, ownership rules.Ownership) {
	settings := must(s.State.TableSettings(t.Context(), name))[name.Key()]
	settings.Ownership = ownership
	settings.Record(rules.AuditEntry{})
	if err := s.State.SaveTableSettings(t.Context(), settings); err != nil {
		t.Fatal(err)
	}
}

func titles(documents []rules.Document) (found []string) {
	for _, d := range documents {
		found = append(found, d.Current.Title)
	}
	return found
}

func TestPagesCoverAListOnce(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, s *Store) {
		var batch []rules.Document
		for i := range 23 {
			batch = append(batch, propose(rules.Document{}, "ann", content([]string{"b", "a_b", "`a b`", "ab"}[i%4], fmt.Sprint(i))))
		}
		must(s.State.CommitDocuments(t.Context(), batch))
		query := DocumentQuery{Kind: rules.KindRule, Scopes: []rules.Scope{{}}}
		want := titles(must(s.State.Documents(t.Context(), query)).Items)
		var paged []string
		for query.Limit = 5; ; {
			page := must(s.State.Documents(t.Context(), query))
			paged, query.Cursor = append(paged, titles(page.Items)...), page.Next
			if page.Next == "" {
				break
			}
		}
		if len(want) != 23 || !slices.Equal(paged, want) {
			t.Errorf("the pages hold %v, and the list %v", paged, want)
		}
		query.Cursor = "nonsense"
		if _, err := s.State.Documents(t.Context(), query); !errors.Is(err, rules.ErrInvalid) {
			t.Errorf("a bad cursor gives %v", err)
		}
	})
}
