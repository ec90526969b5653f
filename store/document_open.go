package store

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// openChange is a document that is a draft, is pending or was rejected.
type openChange struct {
	id, tableKey, hands string
	status              rules.Status
}

// No index could tell whose hand is not in a change, so the open ones are kept in memory.
var (
	openChanges = ListingOf([]Part{AnyDocuments}, 1, func(c *openChange) string { return c.tableKey }, func(a, b *openChange) int { return cmp.Compare(a.status, b.status) })
	// discussedDocuments has the ids of those with a thread that is not resolved.
	discussedDocuments = ListingOf([]Part{Comments}, 1, func(id *string) string { return *id }, nil)

	openStatuses      = []rules.Status{rules.StatusDraft, rules.StatusPending, rules.StatusRejected}
	discussedStatuses = []rules.Status{rules.StatusDraft, rules.StatusPending}
)

const openThread = "id = thread_id AND resolved_by = ''"

// tablesInvolved finds the tables of the open changes that a query asks for by hand or by discussion.
func (q DocumentQuery) tablesInvolved(ctx context.Context, db database) (candidates, error) {
	statuses := []rules.Status{q.Status}
	if q.Discussed {
		statuses = discussedStatuses
	} else if q.Hand+q.NotHand == "" || !slices.Contains(openStatuses, q.Status) {
		return nil, nil
	}
	open, err := db.openChanges(ctx)
	var discussed []*string
	if err == nil && q.Discussed {
		discussed, err = db.discussedDocuments(ctx)
	}
	hand, notHand := line(strings.ToLower(q.Hand)), line(strings.ToLower(q.NotHand))
	var keys []string
	for _, status := range statuses {
		for _, c := range lists.Run(open, status, func(c *openChange) rules.Status { return c.status }) {
			switch {
			case q.Hand != "" && !strings.Contains(c.hands, hand), q.NotHand != "" && strings.Contains(c.hands, notHand):
			case q.Discussed && len(lists.Run(discussed, c.id, discussedDocuments.keyOf)) == 0:
			case len(keys) == rules.ManyTables:
				return nil, err // a page soon fills by itself
			default:
				keys = append(keys, c.tableKey)
			}
		}
	}
	return candidatesOf(keys), err
}

func (db database) openChanges(ctx context.Context) ([]*openChange, error) {
	return openChanges.get(ctx, db, nil, func(tableKeys []string) ([]openChange, error) {
		var w where
		w.among("table_key", tableKeys)
		w.key("status IN ("+marks(len(openStatuses))+")", anys(openStatuses)...)
		return query(ctx, db, func(c *openChange) []any { return []any{&c.id, &c.tableKey, &c.hands, &c.status} },
			"SELECT id, table_key, hands, status FROM dq_quality_rules"+w.String(), w.args...)
	})
}

func (db database) discussedDocuments(ctx context.Context) ([]*string, error) {
	return discussedDocuments.get(ctx, db, nil, func(ids []string) ([]string, error) {
		var w where
		w.among("document_id", ids)
		w.and(openThread)
		return query(ctx, db, itself[string], "SELECT DISTINCT document_id FROM dq_comments"+w.String(), w.args...)
	})
}
