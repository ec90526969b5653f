package store

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// unindexed reads a store as a warehouse would: every row, so that what it finds is what the indexes must lead to.
func unindexed(s *Store) *State {
	plain := s.State.db
	plain.warehouse, plain.holding, plain.guesses, plain.transactions = true, nil, false, false
	return newStore(plain, plain).State
}

// everyPage follows a list to its end.
func everyPage[T any](limit int, read func(rules.Paging) (rules.Page[T], error)) (all []T) {
	for paging, more := (rules.Paging{Limit: limit}), true; more; more = paging.Cursor != "" {
		page := must(read(paging))
		all, paging.Cursor = append(all, page.Items...), page.Next
	}
	return all
}

// findsAlike compares a query, page by page, with its unindexed whole, and counts the matches.
func findsAlike(t *testing.T, s *Store, q DocumentQuery, limit int) int {
	t.Helper()
	ids := func(found []rules.Document) []string {
		return lists.Map(found, func(d rules.Document) string { return d.ID })
	}
	want := must(unindexed(s).Documents(t.Context(), q)).Items
	got := everyPage(limit, func(paging rules.Paging) (rules.Page[rules.Document], error) {
		q.Paging = paging
		return s.State.Documents(t.Context(), q)
	})
	if !slices.Equal(ids(got), ids(want)) {
		t.Errorf("%+v: got %q, want %q", q, titles(got), titles(want))
	}
	return len(want)
}

func TestIndexesChangeNoResult(t *testing.T) {
	onIndexedBackends(t, func(t *testing.T, s *Store) {
		random := rand.New(rand.NewPCG(1, 2))
		pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
		table := func() string { return pick("a.s.t1", "a.s.t2", "a.u.t1", "b.s.`T 3`", "__sql_check__/x") }
		anyContent := func(i int) rules.Content {
			c := content(table(), fmt.Sprint(pick("größe", `say "hi"`, "50%_off", `c:\new`, "東京都"), " n", i, "x"))
			c.Owner = pick("", "", "Cy")
			if c.Table.IsCrossTable() {
				c.Tables = rules.NamedTables{must(rules.ParseTableName(pick("a.s.t1", "b.s.t4")))}
			}
			c.Labels = []rules.Label{{Key: pick("tier", "x"), Value: pick("gold", "")}, {Key: "n", Value: fmt.Sprint(i % 20)}}
			return c
		}
		for i := range 40 {
			blank := rules.Document{Head: rules.Head{ID: rules.NewID()}, Kind: rules.Kind(pick("rule", "rule", "contract"))}
			d := commit(t, s, take(propose(blank, "ann", anyContent(i)), "ann", rules.ActionSubmit, rules.ActionApprove))
			if i%2 == 0 {
				commit(t, s, propose(d, "bob", anyContent(i+1)))
			}
		}
		assign(t, s, rules.TableName{Catalog: "a", Schema: "s"}, rules.Ownership{Owner: "Team", Domain: "Sales"})
		assign(t, s, must(rules.ParseTableName("a.s.t2")), rules.Ownership{Owner: "Cy", Domain: "Stock"})
		scopes := [][]rules.Scope{{{}}, {{}}, {{Catalog: "a", Schema: "S"}}, {{Catalog: "b"}, {Catalog: "a", Schema: "u"}}, {{Catalog: "b", Schema: "s"}, {Catalog: "a", Schema: "u"}}}
		matches := 0
		for range 200 {
			q := DocumentQuery{Kind: rules.Kind(pick("rule", "contract", "")), Scopes: scopes[random.IntN(len(scopes))]}
			q.Status = rules.Status(pick("", "live", "draft"))
			// A word that many have is not looked up, so most searches also name one that few have.
			rare := fmt.Sprint("n", random.IntN(40), "x")
			switch random.IntN(9) {
			case 0, 1, 2:
				q.Text = pick("GRÖ", `"hi"`, "%_o", "e n1", `:\n`, "東京都", "none", "", "", "") + " " + pick(rare, rare, "")
			case 3:
				q.Label = pick("tier", "tier=gold", "x", "n=7", "n=12")
			case 4:
				q.Owner = pick("cy", "team")
			case 5:
				q.Domain = pick("sales", "stock")
			case 6:
				q.Table = must(rules.ParseTableName(table()))
			case 7:
				q.CrossTable = true
			}
			matches += findsAlike(t, s, q, 7)
		}
		if matches < 300 {
			t.Errorf("the queries matched only %d documents", matches)
		}
	})
}

// The shortcuts that only thousands of documents bring about.
func TestShortcutsAmongManyChangeNoResult(t *testing.T) {
	onIndexedBackends(t, func(t *testing.T, s *Store) {
		var all []rules.Document
		for i := range 2300 {
			title := "plain"
			if i >= 2200 {
				title = "größe " + []string{"wxyz", "wxy xyz", "wxy xyz", "wxy xyz", "wxy xyz"}[i%5] // all have the same trigrams
			}
			all = append(all, propose(rules.Document{}, "ann", content(fmt.Sprintf("a.s%d.t%04d", min(i/100, 2), i), title)))
		}
		for i := range 5 { // by their bytes these come last, and in English first
			all = append(all, propose(rules.Document{}, "ann", content(fmt.Sprint("a.s2_eu.t", i), "größe")))
		}
		for i := range all[2200:] {
			all[2200+i].Current.Labels = []rules.Label{{Key: "late"}}
		}
		all[7] = propose(rules.Document{}, "ann", content("a.s0.own", "plain"))
		must(s.State.CommitDocuments(t.Context(), all))
		assign(t, s, rules.TableName{Catalog: "a", Schema: "s2"}, rules.Ownership{Owner: "Team", Domain: "Sales"})
		assign(t, s, all[7].Current.Table, rules.Ownership{Domain: "Sales"})
		for _, tt := range []struct {
			filter      rules.DocumentFilter
			limit, want int
		}{
			{rules.DocumentFilter{Text: "wxyz"}, 4, 20},
			{rules.DocumentFilter{Text: "GRÖßE"}, 9, 105},
			{rules.DocumentFilter{Label: "late"}, 9, 105},
			{rules.DocumentFilter{Text: strings.Repeat("_é", 30_000)}, 9, 0},
			{rules.DocumentFilter{Owner: "team"}, 900, 2100},
			{rules.DocumentFilter{Domain: "sales"}, 900, 2101},
		} {
			if got := findsAlike(t, s, DocumentQuery{Kind: rules.KindRule, Scopes: allScopes, DocumentFilter: tt.filter}, tt.limit); got != tt.want {
				t.Errorf("%+v matches %d, want %d", tt.filter, got, tt.want)
			}
		}
		succeed(t, s.State.AddAuditEntry(t.Context(), rules.AuditEntry{ID: "long", At: all[900].UpdatedAt, Comment: strings.Repeat("x ", 5000) + "plain"}))
		for text, want := range map[string]int{"t2299": 1, "WXYZ": 20, "größe saved": 105, "plain": 2201, "in sa": 2200, "nowhere": 0} {
			found := everyPage(300, func(paging rules.Paging) (rules.Page[rules.AuditEntry], error) {
				return s.State.Audit(t.Context(), rules.AuditFilter{Text: text, Paging: paging})
			})
			if len(found) != want {
				t.Errorf("the log has %d entries with %q, want %d", len(found), text, want)
			}
		}
	})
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
			"live rules": {len(must(s.State.LiveRules(ctx, all, orders.Table.Key()))), "2"},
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

func TestAMuchEditedRuleDoesNotMakeItsWordsCommon(t *testing.T) {
	onIndexedBackends(t, func(t *testing.T, s *Store) {
		var edited rules.Document
		for n := range 40 {
			edited = commit(t, s, propose(rules.Document{}, "ann", content(fmt.Sprint("t", n), "usual")))
		}
		for n := range 100 {
			edited = commit(t, s, propose(edited, "ann", content("t39", fmt.Sprint("rare ", n))))
		}
		for word, want := range map[string]candidates{"usual": nil, "rare": {edited.Current.Table.Key()}} {
			if got := must(versionTrigrams.candidates(t.Context(), s.State.db, []string{word})); !slices.Equal(got, want) {
				t.Errorf("%s narrows a search to %q, want %q", word, got, want)
			}
		}
	})
}

func TestALongQueueIsWholeAndHidesOnlyOnesOwnChanges(t *testing.T) {
	onIndexedBackends(t, func(t *testing.T, s *Store) {
		const length = 230
		var all []rules.Document
		for n := range length {
			all = append(all, take(propose(rules.Document{}, "joann", content(fmt.Sprint("a.s.t", n), "x")), "joann", rules.ActionSubmit))
		}
		must(s.State.CommitDocuments(t.Context(), all))
		for person, want := range map[string]int{"ann": length, "joann": 0} {
			waiting := DocumentQuery{Scopes: allScopes, DocumentFilter: rules.DocumentFilter{Status: rules.StatusPending, NotHand: person}}
			if got := len(must(s.State.Documents(t.Context(), waiting)).Items); got != want {
				t.Errorf("%d wait on %s, want %d", got, person, want)
			}
		}
	})
}

func TestACommonWordIsFoundWhateverOrderItsEntriesWereWrittenIn(t *testing.T) {
	onIndexedBackends(t, func(t *testing.T, s *Store) {
		random, start := rand.New(rand.NewPCG(1, 2)), tick()
		var latest time.Time
		for round := range 12 {
			word, entries := []string{"usual", "other"}[round%2], make([]rules.AuditEntry, 150+random.IntN(64))
			for n := range entries {
				entries[n] = rules.AuditEntry{ID: rules.NewID(), At: start.Add(time.Duration(round*1000+random.IntN(3000)) * time.Second), Summary: word}
				if word == "usual" && entries[n].At.After(latest) {
					latest = entries[n].At
				}
			}
			succeed(t, auditLog.insert(t.Context(), s.State.db, entries...))
			found := must(s.State.Audit(t.Context(), rules.AuditFilter{Text: "usual", Paging: rules.Paging{Limit: 1}})).Items
			if len(found) != 1 || !found[0].At.Equal(latest) {
				t.Fatalf("after round %d the latest is %v, want the one of %s", round, found, latest)
			}
		}
	})
}
