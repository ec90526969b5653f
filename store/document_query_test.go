package store

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"dqstudio/rules"
)

// A warehouse reads every row, so what it finds is what the indexes must lead to.
func TestIndexesChangeNoResult(t *testing.T) {
	s, random := openAt(t, t.TempDir()), rand.New(rand.NewPCG(1, 2))
	plain := s.State.db
	plain.warehouse, plain.holding = true, nil
	unindexed := newStore(plain, plain).State
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	table := func() string { return pick("a.s.t1", "a.s.t2", "a.u.t1", "b.s.`T 3`", "__sql_check__/x") }
	anyContent := func(i int) rules.Content {
		c := content(table(), fmt.Sprint(pick("größe", `say "hi"`, "50%_off"), " ", i))
		c.Owner = pick("", "", "Cy")
		if c.Table.IsCrossTable() {
			c.Tables = rules.NamedTables{must(rules.ParseTableName(pick("a.s.t1", "b.s.t4")))}
		}
		c.Labels = []rules.Label{{Key: pick("tier", "x"), Value: pick("gold", "")}}
		return c
	}
	for i := range 40 {
		d := commit(t, s, take(propose(rules.Document{}, "ann", anyContent(i)), "ann", rules.ActionSubmit, rules.ActionApprove))
		if i%2 == 0 {
			commit(t, s, propose(d, "bob", anyContent(i)))
		}
	}
	assign(t, s, rules.TableName{Catalog: "a", Schema: "s"}, rules.Ownership{Owner: "Team", Domain: "Sales"})
	assign(t, s, must(rules.ParseTableName("a.s.t2")), rules.Ownership{Owner: "Cy", Domain: "Stock"})
	scopes := [][]rules.Scope{{{}}, {{}}, {{Catalog: "a", Schema: "S"}}, {{Catalog: "b"}, {Catalog: "a", Schema: "u"}}, {{Catalog: "b", Schema: "s"}, {Catalog: "a", Schema: "u"}}}
	matches := 0
	for range 90 {
		q := DocumentQuery{Kind: rules.Kind(pick("rule", "")), Scopes: scopes[random.IntN(len(scopes))]}
		q.Status = rules.Status(pick("", "live", "draft"))
		switch random.IntN(7) {
		case 0:
			q.Text = pick("GRÖ", `"hi"`, "%_o", "e 1", "none")
		case 1:
			q.Label = pick("tier", "tier=gold", "x")
		case 2:
			q.Owner = pick("cy", "team")
		case 3:
			q.Domain = pick("sales", "stock")
		case 4:
			q.Table = must(rules.ParseTableName(table()))
		case 5:
			q.CrossTable = true
		}
		want := titles(must(unindexed.Documents(t.Context(), q)).Items)
		got := titles(must(s.State.Documents(t.Context(), q)).Items)
		matches += len(want)
		if !slices.Equal(got, want) {
			t.Errorf("%+v: got %q, want %q", q, got, want)
		}
	}
	if matches < 150 {
		t.Errorf("the queries matched only %d documents", matches)
	}
}

func TestNarrowReadsOfLiveDocuments(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, s *Store) {
		ctx, all := t.Context(), []rules.Scope{{}}
		live := func(kind rules.Kind, c rules.Content) rules.Document {
			d := propose(rules.Document{Head: rules.Head{ID: rules.NewID()}, Kind: kind}, "ann", c)
			return take(d, "ann", rules.ActionSubmit, rules.ActionApprove)
		}
		orders, people := content("sales.orders", "rule"), content("hr.people", "of both")
		orders.Columns, people.Tables = map[string][]string{orders.Table.Key(): {"id"}}, people.Tables.With(orders.Table)
		contract := live(rules.KindContract, people)
		must(s.State.CommitDocuments(ctx, []rules.Document{live(rules.KindRule, orders), live(rules.KindRule, orders), contract}))
		places := []rules.TableName{orders.Table}
		pages := must(s.State.DocumentsOfEach(ctx, []DocumentQuery{{Kind: rules.KindContract, Scopes: all}, {Scopes: all, DocumentFilter: rules.DocumentFilter{Paging: rules.Paging{Limit: 2}}}}))
		for what, tt := range map[string]struct {
			got  any
			want string
		}{
			"counts":     {must(s.State.LiveCounts(ctx)), "map[local.sales.orders:2]"},
			"outlines":   {len(must(s.State.RuleOutlines(ctx, all, places))), "1"},
			"live rules": {len(must(s.State.LiveRules(ctx, all, orders.Table))), "2"},
			"readings":   {must(s.State.RuleReadings(ctx, all)), "[{local.sales.orders [local.sales.orders] map[local.sales.orders:[id]]}]"},
			"around":     {titles(must(s.State.LiveAround(ctx, rules.KindContract, places))), "[of both]"},
			"in use":     {must(s.State.VersionsInUse(ctx, []rules.Kind{rules.KindContract}, orders.Table)), fmt.Sprint([]VersionInUse{{contract.Current.ID, rules.KindContract, true, people.Tables}})},
			"ever named": {len(must(s.State.TablesEverNamed(ctx, []string{contract.ID}))), "2"},
			"each":       {[]any{titles(pages[0].Items), titles(pages[1].Items), pages[1].Next != ""}, "[[of both] [of both rule] true]"},
		} {
			if got := fmt.Sprint(tt.got); got != tt.want {
				t.Errorf("%s: got %s, want %s", what, got, tt.want)
			}
		}
	})
}
