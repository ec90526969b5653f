package studio

import (
	"context"

	"dqstudio/rules"
	"dqstudio/store"
)

// Queue is a list of open changes, seen from one person's side.
type Queue string

// The queues.
const (
	QueueToReview  Queue = "waiting"
	QueuePending   Queue = "pending"
	QueueReturned  Queue = "returned"
	QueueDiscussed Queue = "discussed"
	QueueDrafts    Queue = "drafts"
)

func (r *Rules) queueQuery(ctx context.Context, caller rules.Caller, queue Queue, paging rules.Paging) (store.DocumentQuery, error) {
	mine := ruleQuery(caller, rules.MayView, rules.DocumentFilter{Hand: caller.Email, Paging: paging})
	switch queue {
	case QueueToReview:
		settings, err := r.state.Settings(ctx)
		filter := rules.DocumentFilter{Status: rules.StatusPending, Paging: paging}
		if !settings.SelfApproval {
			filter.NotHand = caller.Email
		}
		return ruleQuery(caller, rules.MayApprove, filter), err
	case QueuePending:
		mine.Status, mine.Hand = rules.StatusPending, ""
	case QueueReturned:
		mine.Status = rules.StatusRejected
	case QueueDiscussed:
		mine.Discussed = true
	case QueueDrafts:
		mine.Status = rules.StatusDraft
	default:
		return mine, rules.Errorf(rules.ErrNotFound, "There is no such queue.")
	}
	return mine, nil
}

// Queue returns a page of a queue, by table.
func (r *Rules) Queue(ctx context.Context, caller rules.Caller, queue Queue, paging rules.Paging) (rules.Page[rules.RuleSummary], error) {
	query, err := r.queueQuery(ctx, caller, queue, paging)
	if err != nil {
		return rules.Page[rules.RuleSummary]{}, err
	}
	return r.list(ctx, query)
}

// QueueLength counts a queue. It stops at 100, so that every page can afford it.
func (r *Rules) QueueLength(ctx context.Context, caller rules.Caller, queue Queue) (int, error) {
	query, err := r.queueQuery(ctx, caller, queue, rules.Paging{Limit: 99})
	if err != nil || len(query.Scopes) == 0 {
		return 0, err
	}
	return r.state.CountDocuments(ctx, query)
}
