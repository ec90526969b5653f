package store

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

var allScopes = []rules.Scope{{}}

func succeed(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func runOn(id string, runType rules.RunType, table string) rules.Run {
	name := must(rules.ParseTableName(table))
	return rules.Run{ID: id, Type: runType, Status: rules.RunRunning, Table: name, Tables: rules.NamedTables{name}, Suite: rules.Suite{Table: name}, StartedAt: tick()}
}

func TestRunsFromTheQueueToHistory(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, s *Store) {
		ctx, state := t.Context(), s.State
		ids := func(runs []rules.Run) []string { return lists.Map(runs, func(r rules.Run) string { return r.ID }) }
		done, died, waiting := runOn("done", rules.ManualRun, "sales.orders"), runOn("died", rules.ManualRun, "hr.people"), runOn("waiting", rules.ScheduledRun, "sales.orders")
		task := rules.Run{ID: "task", Type: rules.TaskRun, Status: rules.RunRunning, Process: "a"}
		done.Process = "a"
		succeed(t, state.AddRun(ctx, done, died, waiting, task), state.RenewLeases(ctx, "a", tick().Add(time.Hour), map[string]float64{"task": 0.5}),
			state.FailLapsed(ctx, tick(), "died"), state.ClaimRuns(ctx, "b", tick(), tick().Add(time.Hour)), state.ClaimRuns(ctx, "c", tick(), tick().Add(time.Hour)))
		if claimed, progress := must(state.RunsOf(ctx, "b")), must(state.Run(ctx, "task")).Progress; !slices.Equal(claimed, []string{"waiting"}) || progress != 0.5 {
			t.Errorf("b has %v, and the task is at %v", claimed, progress)
		}
		done.Status, done.Passed, done.Totals.Rows, died.Status = rules.RunSuccess, true, 7, rules.RunSuccess
		if must(state.UpdateRun(ctx, done)).Status != rules.RunSuccess || must(state.UpdateRun(ctx, died)).Status != rules.RunFailed {
			t.Error("the first ending did not win")
		}
		succeed(t, state.SettleRuns(ctx, "done"))
		if open := ids(must(state.UnsettledRuns(ctx))); !slices.Equal(open, []string{"died", "waiting"}) {
			t.Errorf("unsettled: %v", open)
		}
		first := must(state.Runs(ctx, allScopes, rules.RunFilter{Paging: rules.Paging{Limit: 2}}))
		rest := must(state.Runs(ctx, []rules.Scope{done.Table.Scope()}, rules.RunFilter{Status: rules.RunPassed, Paging: rules.Paging{Limit: 2, Cursor: first.Next}}))
		if listed := ids(append(first.Items, rest.Items...)); !slices.Equal(listed, []string{"waiting", "died", "done"}) {
			t.Errorf("listed: %v", listed)
		}
		waiting.StartedAt = done.StartedAt.AddDate(0, 0, 7)
		if earlier := must(state.Baseline(ctx, waiting)); len(earlier) != 1 || earlier[0].Totals.Rows != 7 {
			t.Errorf("the baseline is %+v", earlier)
		}
	})
}

func TestRunsInSeveralSchemasArePagedAsOneList(t *testing.T) {
	onIndexedBackends(t, func(t *testing.T, s *Store) {
		var all []rules.Run
		for i := range 60 {
			run := runOn(fmt.Sprintf("%02d", i), []rules.RunType{rules.ManualRun, rules.ScheduledRun}[i%2], fmt.Sprintf("s%d.t", i%5))
			run.StartedAt = time.UnixMicro(int64(1 + i/4)) // so that pages end among runs of the same moment
			all = append(all, run)
		}
		succeed(t, s.State.AddRun(t.Context(), all...))
		slices.Reverse(all)
		scopes := []rules.Scope{{Catalog: "local", Schema: "s3"}, {Catalog: "local", Schema: "s0"}, {Catalog: "local", Schema: "s4"}}
		for _, runType := range []rules.RunType{"", rules.ManualRun} {
			want := slices.DeleteFunc(slices.Clone(all), func(run rules.Run) bool {
				return !slices.Contains(scopes, run.Table.Scope()) || runType != "" && run.Type != runType
			})
			got := everyPage(5, func(paging rules.Paging) (rules.Page[rules.Run], error) {
				return s.State.Runs(t.Context(), scopes, rules.RunFilter{Type: runType, Paging: paging})
			})
			if !slices.EqualFunc(got, want, func(a, b rules.Run) bool { return a.ID == b.ID }) {
				t.Errorf("of type %q: got %d runs, want %d, newest first", runType, len(got), len(want))
			}
		}
	})
}

func TestOnlyOneWriterOfARevisionWins(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, s *Store) {
		ctx, run := t.Context(), runOn("run", rules.ManualRun, "sales.orders")
		incident := rules.Incident{Head: rules.Head{ID: "i"}, Suite: run.Suite, Home: run.Table.Scope(), Status: rules.IncidentOpen, Finding: rules.Finding{Owner: "Sales"}}
		succeed(t, s.State.SaveIncidents(ctx, incident))
		if err := s.State.SaveIncidents(ctx, incident); !errors.Is(err, rules.ErrConflict) {
			t.Errorf("a second opening gave %v", err)
		}
		stored := must(s.State.IncidentsAround(ctx, run))[0]
		stored.Status = rules.IncidentSnoozed
		succeed(t, s.State.SaveIncidents(ctx, stored))
		if found := must(s.State.Incidents(ctx, allScopes, rules.IncidentFilter{Owners: []string{"sales"}})).Items; len(found) != 1 || found[0].Status != rules.IncidentSnoozed {
			t.Errorf("got %+v", found)
		}
	})
}

func TestTheOutboxInboxAndQuarantineAreReadInOrder(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, s *Store) {
		ctx, run := t.Context(), runOn("run", rules.ManualRun, "sales.orders")
		to := func(id, channel string) rules.Delivery {
			return rules.Delivery{Head: rules.Head{ID: id}, Channel: channel, Status: rules.DeliveryPending, CreatedAt: tick()}
		}
		succeed(t, s.State.AddDeliveries(ctx, to("a1", "a"), to("b1", "b"), to("a2", "a")),
			s.State.AddNotices(ctx, rules.Notice{ID: "ours", To: []string{"Sales_data"}, At: tick()}, rules.Notice{ID: "theirs", To: []string{"sales-data"}, At: tick()}),
			s.Results.AddBlocks(ctx, run, []rules.RowBlock{{First: 0, Count: 2, Checks: []string{"11"}}, {First: 2, Count: 2, Checks: []string{"0", "1"}, Lines: "it's"}}))
		if next := lists.Map(must(s.State.NextDeliveries(ctx)), func(d rules.Delivery) string { return d.ID }); !slices.Equal(slices.Sorted(slices.Values(next)), []string{"a1", "b1"}) {
			t.Errorf("next to send: %v", next)
		}
		reader := rules.Caller{Email: "a@example.com", Groups: []string{"sales_data"}, Grants: []rules.RoleMapping{{Role: rules.RoleViewer}}}
		if told := must(s.State.Notices(ctx, reader, time.Time{}, rules.Paging{})).Items; len(told) != 1 || told[0].ID != "ours" {
			t.Errorf("told: %+v", told)
		}
		if found := must(s.Results.Blocks(ctx, "run", 1, []int{1}, 5)); len(found) != 1 || found[0].Lines != "it's" {
			t.Errorf("blocks: %+v", found)
		}
		succeed(t, s.State.DeleteHistory(ctx, tick()), s.Results.DeleteQuarantine(ctx, tick()))
		if kept := must(s.State.Deliveries(ctx, false, rules.Paging{})).Items; len(kept) != 3 || len(must(s.Results.Blocks(ctx, "run", 0, nil, 5))) > 0 {
			t.Errorf("after retention, %d of 3 pending messages are left, or some rows are", len(kept))
		}
	})
}
