package studio

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/store"
)

// masking decides which columns are personal, and who sees them. Runs judge and keep the real values;
// a mask is put on whatever leaves the studio, by the classes and grants of that moment.
type masking struct {
	state  *store.State
	tables *Tables
	kinds  map[rules.Kind]kind
	// classed holds the columns that recently read versions declare. A version never changes.
	classed *lru.Cache[classing, declaredColumns]
	// logged holds when each use of a grant was last put in the audit log, by its person and summary.
	logged *lru.Cache[[2]string, time.Time]
}

func newMasking(state *store.State, tables *Tables, kinds map[rules.Kind]kind) *masking {
	classed, _ := lru.New[classing, declaredColumns](16384) // fails only for a size below 1
	logged, _ := lru.New[[2]string, time.Time](4096)
	return &masking{state, tables, kinds, classed, logged}
}

// personalColumns is in lower case. It holds rules.AnyColumn if any of them may be personal.
type personalColumns []string

func (p personalColumns) has(column string) bool {
	return len(p) > 0 && (column == rules.AnyColumn || slices.Contains(p, column) || slices.Contains(p, rules.AnyColumn))
}

// personalOf finds a table's personal columns. If the classes cannot be read, every column counts as personal.
func (m *masking) personalOf(ctx context.Context, table rules.TableName) personalColumns {
	var tagged []string
	declared, err := m.declared(ctx, table)
	if err == nil {
		tagged, err = m.tagged(ctx, table)
	}
	if err != nil {
		if ctx.Err() == nil {
			slog.WarnContext(ctx, "a table is masked whole, since its personal columns could not be found", "table", table.String(), "error", err)
		}
		return personalColumns{rules.AnyColumn}
	}
	return lists.Set(slices.Concat(declared.personal(), tagged, m.suspects(ctx, table, declared)))
}

// maskFor returns a caller's mask, for one goroutine of one request. It looks a table up only when it
// is first asked about it.
func (m *masking) maskFor(ctx context.Context, caller rules.Caller) rules.Mask {
	personal, unmasked := map[rules.TableName]personalColumns{}, map[rules.TableName]bool{}
	return func(origin rules.Origin) bool {
		table := origin.Table
		if _, known := personal[table]; !known {
			personal[table] = m.personalOf(ctx, table)
		}
		if !personal[table].has(origin.Column) {
			return false
		}
		if _, known := unmasked[table]; !known {
			unmasked[table] = caller.Can(rules.MayUnmask, table.Scope()) && m.logUse(ctx, caller, table, personal[table])
		}
		return !unmasked[table]
	}
}

// forAll is the mask that no grant lifts. It is for what is passed on: to a model, or into a rule.
func (m *masking) forAll(ctx context.Context) rules.Mask { return m.maskFor(ctx, rules.Caller{}) }

// logUseEvery keeps a person's paging and typing from flooding the audit log.
const logUseEvery = time.Hour

// logUse reports whether the audit log shows that the caller sees a table unmasked. Otherwise they do not.
func (m *masking) logUse(ctx context.Context, caller rules.Caller, table rules.TableName, columns personalColumns) bool {
	summary := "Read " + table.String() + " unmasked"
	if !slices.Contains(columns, rules.AnyColumn) {
		summary += fmt.Sprintf(" (%s)", strings.Join(columns, ", "))
	}
	key := [2]string{caller.Email, summary}
	if last, ok := m.logged.Get(key); ok && time.Since(last) < logUseEvery {
		return true
	}
	use := entry(caller.Email, rules.ActionUnmask, rules.SubjectTable, summary)
	use.ID, use.SubjectID = rules.NewID(), table.Key()
	if err := m.state.AddAuditEntry(ctx, use); err != nil {
		slog.WarnContext(ctx, "a table stays masked, since the audit log could not be written", "table", table.String(), "error", err)
		return false
	}
	m.logged.Add(key, use.At)
	return true
}
