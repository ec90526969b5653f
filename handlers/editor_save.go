package handlers

import (
	"errors"
	"slices"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/views"
)

// save stores the cards that changed, and returns their ids. If it cannot, it sets Refusal and
// opens the first card at fault.
func (e *editor) save(submission studio.Submission) (saved []string, err error) {
	for i := range e.Cards {
		e.Cards[i].Tried = e.Cards[i].Function != ""
	}
	if err := e.inspect(); err != nil {
		return nil, err
	}
	var indexes []int
	var changes []studio.RuleChange
	for i, card := range e.Cards {
		if !card.Changed(card.Outcome, e.Name) {
			continue
		} else if !card.Runnable() {
			e.refuse(i, "Nothing was saved, because a rule is not valid yet. The message beside the field says what to change.")
			return nil, nil
		}
		indexes, changes = append(indexes, i), append(changes, e.change(card))
	}
	source := rules.SourceEditor
	if e.Name.IsCrossTable() {
		source = rules.SourceSQL
	}
	attempts, err := e.Rules.Save(e.ctx, e.caller, changes, source, submission)
	if err != nil {
		return nil, err
	}
	for j, attempt := range slices.Backward(attempts) {
		if attempt.Stored {
			e.Cards[indexes[j]], saved = e.stored(e.Rules.Summarize(attempt.Document)), append(saved, attempt.ID)
		} else if err := e.explain(indexes[j], attempt.Err); err != nil {
			return nil, err
		}
	}
	if e.Refusal == "" && submission.Submit {
		saved, err = e.submitUnchanged(saved, submission.Comment)
	}
	if e.Refusal == "" && len(saved) == 0 {
		e.Refusal = "There is nothing to save yet."
	}
	return saved, err
}

func (e *editor) refuse(card int, why string) {
	e.Open, e.Refusal, e.Pickers = card, why, e.pickers(e.Cards[card].Reference())
}

// explain shows on a card why it was not saved: for a stale one, what the other person changed.
func (e *editor) explain(index int, refusal error) error {
	card := &e.Cards[index]
	if stale, ok := errors.AsType[*rules.StaleError](refusal); ok {
		review, err := e.Reviews.Review(e.ctx, e.caller, card.ID, studio.Span{From: card.Seen, To: stale.Now.Current.Number})
		card.Overtaken = &views.Overtaken{Message: stale.Error(), Comparison: review.Comparison}
		e.refuse(index, "Someone else changed a rule while you were editing it, so it was not saved.")
		return err
	} else if _, known := errors.AsType[*rules.Error](refusal); known {
		e.refuse(index, "A rule was not saved. "+refusal.Error())
		return nil
	}
	return refusal
}

// submitUnchanged submits the caller's own drafts that are open here and needed no new version.
func (e *editor) submitUnchanged(saved []string, comment string) ([]string, error) {
	seen := map[string]int{}
	var ids []string
	for _, card := range e.Cards {
		if card.ID != "" && !slices.Contains(saved, card.ID) {
			ids, seen[card.ID] = append(ids, card.ID), card.Seen
		}
	}
	stored, err := e.Rules.ByID(e.ctx, e.caller, ids)
	if err != nil {
		return nil, err
	}
	var drafts []studio.Target
	for _, rule := range stored {
		if rule.Status == rules.StatusDraft && (rule.HadHand(e.caller.Email) || len(e.Cards) == 1) {
			drafts = append(drafts, studio.Target{ID: rule.ID, Seen: seen[rule.ID]})
		}
	}
	attempts, err := e.Reviews.Act(e.ctx, e.caller, rules.ActionSubmit, drafts, comment)
	for i, attempt := range attempts {
		index := slices.IndexFunc(e.Cards, func(card views.Card) bool { return card.ID == drafts[i].ID })
		if attempt.Stored {
			saved = append(saved, attempt.ID)
		} else if err := e.explain(index, attempt.Err); err != nil {
			return nil, err
		}
	}
	return saved, err
}
