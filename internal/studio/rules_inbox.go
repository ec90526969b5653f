package studio

import (
	"context"

	"dqstudio/rules"
	"dqstudio/rules/lists"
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
		settings, err := r.state.Settings(store.Recent(ctx))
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

const everyKind rules.Kind = ""

// Queue returns a page of a queue, by table. A document that is no rule has its title for a sentence.
func (r *Rules) Queue(ctx context.Context, caller rules.Caller, queue Queue, paging rules.Paging) (rules.Page[rules.RuleSummary], error) {
	query, err := r.queueQuery(ctx, caller, queue, paging)
	if err != nil {
		return rules.Page[rules.RuleSummary]{}, err
	}
	query.Kind = everyKind
	page, err := r.state.Documents(ctx, query)
	return rules.Page[rules.RuleSummary]{Next: page.Next, Items: lists.Map(page.Items, func(d rules.Document) rules.RuleSummary {
		if d.Kind == rules.KindRule {
			return r.Summarize(d)
		}
		return rules.RuleSummary{Document: d, Sentence: rules.Sentence{{Text: d.Current.Title}}}
	})}, err
}

// QueueLength counts a queue. It stops at 100, so that every page can afford it.
func (r *Rules) QueueLength(ctx context.Context, caller rules.Caller, queue Queue) (int, error) {
	query, err := r.queueQuery(ctx, caller, queue, rules.Paging{Limit: 99})
	if err != nil || len(query.Scopes) == 0 {
		return 0, err
	}
	query.Kind = everyKind
	return r.state.CountDocuments(ctx, query)
}
