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
	pages, err := r.Queues(ctx, caller, paging, queue)
	if err != nil {
		return rules.Page[rules.RuleSummary]{}, err
	}
	return pages[0], nil
}

// Every page asks for some of these.
var (
	queueHeads   = store.Derivation[[]rules.Page[rules.Document]]{From: []store.Part{store.AnyDocuments, store.Comments}, Kept: 64}
	queueLengths = store.Derivation[int]{From: []store.Part{store.AnyDocuments, store.Comments}, Kept: 1024}
)

// Queues is Queue for several, in one statement.
func (r *Rules) Queues(ctx context.Context, caller rules.Caller, paging rules.Paging, queues ...Queue) (_ []rules.Page[rules.RuleSummary], err error) {
	queries := make([]store.DocumentQuery, len(queues))
	for i, queue := range queues {
		if queries[i], err = r.queueQuery(ctx, caller, queue, paging); err != nil {
			return nil, err
		}
		queries[i].Kind = everyKind
	}
	pages, err := queueHeads.Get(ctx, r.state, queries, func() ([]rules.Page[rules.Document], error) { return r.state.DocumentsOfEach(ctx, queries) })
	return lists.Map(pages, r.summarizeAny), err
}

func (r *Rules) summarizeAny(page rules.Page[rules.Document]) rules.Page[rules.RuleSummary] {
	return rules.Page[rules.RuleSummary]{Next: page.Next, Items: lists.Map(page.Items, func(d rules.Document) rules.RuleSummary {
		if d.Kind == rules.KindRule {
			return r.Summarize(d)
		}
		return rules.RuleSummary{Document: d, Sentence: rules.Sentence{{Text: d.Current.Title}}}
	})}
}

// QueueLength counts a queue. It stops at 100, so that every page can afford it.
func (r *Rules) QueueLength(ctx context.Context, caller rules.Caller, queue Queue) (int, error) {
	query, err := r.queueQuery(ctx, caller, queue, rules.Paging{Limit: 99})
	if err != nil || len(query.Scopes) == 0 {
		return 0, err
	}
	query.Kind = everyKind
	return queueLengths.Get(ctx, r.state, query, func() (int, error) { return r.state.CountDocuments(ctx, query) })
}
