package store

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"dqstudio/internal/pgtest"
	"dqstudio/rules"
)

func TestADerivationLastsUntilAnyProcessChangesItsParts(t *testing.T) {
	for name, location := range map[string]func(testing.TB) string{"sqlite": testing.TB.TempDir, "postgres": pgtest.URL} {
		t.Run(name, func(t *testing.T) {
			shared := location(t)
			reader, writer := openAt(t, shared), openAt(t, shared)
			ctx, times := t.Context(), 0
			standing := must(writer.State.Standing(ctx, rules.Suite{Table: must(rules.ParseTableName("t"))}))
			comment, record := rules.Comment{Head: rules.Head{ID: "c"}}, rules.ExportRecord{Head: rules.Head{ID: "e"}}
			comment.Record(rules.AuditEntry{})
			record.Record(rules.AuditEntry{})
			save := func() { commit(t, writer, propose(rules.Document{}, "ann", content("t", "new"))) }
			approve := func() {
				commit(t, writer, take(propose(rules.Document{}, "ann", content("t", "new")), "ann", rules.ActionSubmit, rules.ActionApprove))
			}
			schedule := rules.Schedule{Head: rules.Head{ID: "s"}}
			schedule.Record(rules.AuditEntry{})
			for _, tt := range []struct {
				part    Part
				change  func()
				derived int
			}{
				{AnyDocuments, save, 2},
				{DocumentsOf(rules.KindRule), save, 2},
				{DocumentsOf(rules.KindContract), save, 1},
				{AnyLive, save, 1},
				{AnyLive, approve, 2},
				{LiveOf(rules.KindRule), approve, 2},
				{LiveOf(rules.KindContract), approve, 1},
				{Schedules, func() { succeed(t, writer.State.SaveSchedule(ctx, schedule)) }, 2},
				{Comments, func() { succeed(t, writer.State.SaveComment(ctx, comment)) }, 2},
				{ExportRecords, func() { succeed(t, writer.State.SaveExportRecord(ctx, record)) }, 2},
				{TableSettings, func() { assign(t, writer, must(rules.ParseTableName("t")), rules.Ownership{Owner: "ann"}) }, 2},
				{Standings, func() { succeed(t, writer.State.SaveStanding(ctx, standing)) }, 2},
				{Standings, func() { succeed(t, writer.State.DeleteStandings(ctx, []string{standing.ID})) }, 2},
			} {
				derivation := &Derivation[int]{From: []Part{tt.part}, Kept: 2}
				get := func(key string) int {
					return must(derivation.Get(ctx, reader.State, key, func() (int, error) { times++; return times, nil }))
				}
				times = 0
				get("mine")
				tt.change()
				get("mine")
				if got := get("mine"); got != tt.derived || get("theirs") == got {
					t.Errorf("%s: derived %d times, want %d, and once more for another key", tt.part, got, tt.derived)
				}
			}
		})
	}
}

// mendings reports which keys a derivation of a part is asked to read again, or "all".
func mendings(t *testing.T, s *Store, part Part) func() string {
	derivation := &Derivation[string]{From: []Part{part}}
	return func() string {
		return must(derivation.Mend(t.Context(), s.State, nil, func(last string, changed []string) (string, error) {
			if (last == "") != (changed == nil) {
				t.Errorf("%q is to be mended for %q", last, changed)
			}
			return cmp.Or(strings.Join(changed, " "), "all"), nil
		}))
	}
}

func TestAMendReadsWhatChangedOrElseAll(t *testing.T) {
	onIndexedBackends(t, func(t *testing.T, s *Store) {
		ctx, approve := t.Context(), []rules.Action{rules.ActionSubmit, rules.ActionApprove}
		ofDocuments, ofSettings := mendings(t, s, AnyDocuments), mendings(t, s, TableSettings)
		reads := func(mend func() string, after, want string) {
			t.Helper()
			if got := mend(); got != want {
				t.Errorf("after %s: reads %s, want %s", after, got, want)
			}
		}
		d := commit(t, s, take(propose(rules.Document{}, "ann", content("a.s.live", "x")), "ann", approve...))
		reads(ofDocuments, "a start", "all")
		d = commit(t, s, propose(d, "ann", content("a.s.first", "x")))
		reads(ofDocuments, "a move is proposed", "a.s.first a.s.live")
		commit(t, s, take(propose(d, "ann", content("a.s.Second", "x")), "ann", approve...))
		commit(t, s, propose(rules.Document{}, "ann", content("a.s.other", "x")))
		reads(ofDocuments, "two changes", "a.s.first a.s.live a.s.other a.s.second")
		var many []rules.Document
		for i := range rowsPerStatement + 1 {
			many = append(many, propose(rules.Document{}, "ann", content(fmt.Sprint("a.s.t", i), "x")))
		}
		must(s.State.CommitDocuments(ctx, many))
		reads(ofDocuments, "a bulk change", "all")

		table := must(rules.ParseTableName("a.s.t"))
		ofStandings, ofSchedules := mendings(t, s, Standings), mendings(t, s, Schedules)
		standing, schedule := must(s.State.Standing(ctx, rules.Suite{Table: table, DocumentID: "d"})), rules.Schedule{Head: rules.Head{ID: "daily"}}
		standing.Suite.Table = table
		schedule.Record(rules.AuditEntry{})
		succeed(t, cmp.Or(s.State.SaveStanding(ctx, standing), s.State.SaveSchedule(ctx, schedule)))
		ofStandings()
		ofSchedules()
		succeed(t, cmp.Or(s.State.DeleteStandings(ctx, []string{standing.ID}), s.State.AdvanceSchedule(ctx, schedule, tick(), tick())))
		reads(ofStandings, "a suite is forgotten", "a.s.t")
		reads(ofSchedules, "a schedule fires", "daily")

		change := func(name rules.TableName) { assign(t, s, name, rules.Ownership{Owner: rules.NewID()}) }
		change(table)
		ofSettings()
		change(table.SchemaName())
		reads(ofSettings, "a schema's setting", "all")
		// As if the log had all but gone round, and then had.
		succeed(t, s.State.db.exec(ctx, "INSERT INTO dq_changes VALUES ('late', ?, ?, 'late', '[]')", TableSettings, changesKept))
		change(table)
		reads(ofSettings, "the log's last place", "a.s.t")
		succeed(t, s.State.db.exec(ctx, "INSERT INTO dq_changes VALUES ('later', ?, ?, 'later', '[]')", TableSettings, 2*changesKept))
		change(table)
		reads(ofSettings, "the log has gone round", "all")
		succeed(t, s.State.db.exec(ctx, "UPDATE dq_generations SET token = ?", rules.NewID()))
		change(table)
		reads(ofSettings, "a change that was not logged", "all")
		succeed(t, s.State.db.exec(ctx, "UPDATE dq_generations SET token = ?", rules.NewID()))
		reads(ofSettings, "a restore", "all")
		change(table)
		reads(ofSettings, "a change to a state that has no log", "all")
	})
}

func TestEvenHalfACopyEndsWhatWasDerivedAtItsDestination(t *testing.T) {
	from, to := openAt(t, t.TempDir()), openAt(t, t.TempDir())
	assign(t, from, must(rules.ParseTableName("a.s.copied")), rules.Ownership{Owner: "ann"})
	assign(t, to, must(rules.ParseTableName("a.s.own")), rules.Ownership{Owner: "bob"})
	must(to.State.AllTableSettings(t.Context()))
	succeed(t, from.State.db.exec(t.Context(), "DROP TABLE dq_metrics"))
	if from.CopyTo(t.Context(), to, func(Copied) {}) == nil {
		t.Fatal("the copy did not fail half way")
	}
	if got := must(to.State.AllTableSettings(t.Context())); len(got) != 2 {
		t.Errorf("got %v, want the settings of both", got)
	}
}

func TestMendedListsChangeNoResult(t *testing.T) {
	onIndexedBackends(t, func(t *testing.T, s *Store) {
		random := rand.New(rand.NewPCG(3, 4))
		pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
		var all []rules.Document
		var threads []string
		matches := 0
		for i := range 120 {
			by, at := pick("ann", "bob"), random.IntN(len(all)+3)
			c := content(fmt.Sprint(pick("a.s.t", "a.s_eu.T"), random.IntN(9)), pick("red", "blue"))
			c.Labels = []rules.Label{{Key: fmt.Sprint("n", random.IntN(25))}}
			if at >= len(all) {
				at, all = len(all), append(all, rules.Document{Head: rules.Head{ID: rules.NewID()}, Kind: rules.Kind(pick("rule", "contract"))})
			}
			step := rules.Step{Actor: by, At: tick(), Seen: all[at].Current.Number, Comment: "why", AllowOwn: true}
			d, err := all[at].Take(rules.Action(pick("submit", "submit", "approve", "reject", "discard")), step)
			if err != nil {
				d, err = all[at].Propose(c, step)
			}
			if err == nil {
				all[at] = commit(t, s, d)
			}
			comment := rules.Comment{Head: rules.Head{ID: rules.NewID()}, DocumentID: all[random.IntN(len(all))].ID}
			if comment.ThreadID = comment.ID; i%2 == 1 {
				comment = must(s.State.Comment(t.Context(), pick(threads...)))
				comment.ResolvedBy = pick(by, by, "")
			}
			comment.Record(rules.AuditEntry{})
			succeed(t, s.State.SaveComment(t.Context(), comment))
			threads = append(threads, comment.ID)
			for range 3 {
				matches += findsAlike(t, s, []DocumentQuery{
					{Scopes: allScopes, DocumentFilter: rules.DocumentFilter{Status: rules.StatusPending, NotHand: by}},
					{Scopes: allScopes, DocumentFilter: rules.DocumentFilter{Status: rules.Status(pick("draft", "rejected")), Hand: by}},
					{Scopes: allScopes, DocumentFilter: rules.DocumentFilter{Discussed: true, Hand: by}},
					{Scopes: allScopes, DocumentFilter: rules.DocumentFilter{Label: pick("n1", "n2"), Status: rules.Status(pick("", "live"))}},
					{Scopes: allScopes, DocumentFilter: rules.DocumentFilter{Text: "red"}, Kind: rules.KindContract},
				}[random.IntN(5)], 50)
			}
		}
		if matches < 300 {
			t.Errorf("the queries matched only %d documents", matches)
		}
	})
}

func TestALabelsTablesStayInOrderAndFew(t *testing.T) {
	onIndexedBackends(t, func(t *testing.T, s *Store) {
		add := func(format string, count int, label string) {
			var all []rules.Document
			for i := range count {
				c := content(fmt.Sprintf(format, i), "x")
				c.Labels = []rules.Label{{Key: label}}
				all = append(all, propose(rules.Document{}, "ann", c))
			}
			must(s.State.CommitDocuments(t.Context(), all))
		}
		q := DocumentQuery{Kind: rules.KindRule, Scopes: allScopes, DocumentFilter: rules.DocumentFilter{Label: "gold"}}
		add("b.a.t%d", 400, "other")
		add("c.s.t%d", 40, "gold")
		findsAlike(t, s, q, 5)
		add("c.s_eu.t%d", 5, "gold") // by their bytes these come last, and in English first
		findsAlike(t, s, q, 5)
		add("a.s.t%d", 400, "gold")
		if tables := must(q.tablesHolding(t.Context(), s.State.db)); tables != nil {
			t.Errorf("a label that has become common still narrows to %d tables", len(tables))
		}
	})
}

func TestAMendFollowsEachOfItsParts(t *testing.T) {
	onIndexedBackends(t, func(t *testing.T, s *Store) {
		derived := &Derivation[[]string]{From: []Part{AnyDocuments, TableSettings}}
		changeBoth := func(ruled, owned string) string {
			commit(t, s, propose(rules.Document{}, "ann", content(ruled, "x")))
			assign(t, s, must(rules.ParseTableName(owned)), rules.Ownership{Owner: "ann"})
			return fmt.Sprint(must(derived.Mend(t.Context(), s.State, nil, func(_, changed []string) ([]string, error) { return changed, nil })))
		}
		changeBoth("a.s.p", "a.s.q")
		if got := changeBoth("a.s.x", "a.s.y"); got != "[a.s.x a.s.y]" {
			t.Errorf("it was told of %s", got)
		}
	})
}

func TestAMendedListDoesNotRepeatAMovingRule(t *testing.T) {
	onIndexedBackends(t, func(t *testing.T, s *Store) {
		listing := ListingOf([]Part{AnyDocuments}, 1, func(key *string) string { return *key }, nil)
		list := func() []*string {
			return must(listing.Get(t.Context(), s.State, nil, func(tableKeys []string) (keys []string, err error) {
				readings, err := s.State.RuleReadings(t.Context(), allScopes, tableKeys...)
				for _, reading := range readings {
					keys = append(keys, reading.Table.Key())
				}
				return keys, err
			}))
		}
		live := commit(t, s, take(propose(rules.Document{}, "ann", content("a.s.old", "x")), "ann", rules.ActionSubmit, rules.ActionApprove))
		commit(t, s, propose(live, "ann", content("a.s.new", "x")))
		before := len(list())
		commit(t, s, propose(rules.Document{}, "ann", content("a.s.old", "y")))
		if after := len(list()); after != before+1 {
			t.Errorf("one more rule took the list from %d to %d", before, after)
		}
	})
}
