package handlers

import (
	"context"
	"time"

	"dqstudio/internal/studio"
	"dqstudio/rules"
)

// Step is the body of a move in a rule's review.
type Step struct {
	_       struct{} `additionalProperties:"true"`
	Version int      `json:"version" doc:"The version that the caller saw."`
	Comment string   `json:"comment,omitempty" nullable:"true" doc:"Required to reject."`
}

type stepRequest struct {
	ByID
	Body Step
}

func (in stepRequest) target() studio.Target { return studio.Target{ID: in.ID, Seen: in.Body.Version} }

func (a api) addReview() {
	for _, move := range []struct {
		action  rules.Action
		need    rules.Permission
		summary string
	}{
		{rules.ActionSubmit, rules.MayAuthor, "Submit a draft for review"},
		{rules.ActionApprove, rules.MayApprove, "Approve a pending version, which makes it live"},
		{rules.ActionReject, rules.MayApprove, "Reject a pending version"},
		{rules.ActionRevoke, rules.MayAuthor, "Take a pending version back to draft"},
		{rules.ActionDiscard, rules.MayAuthor, "Discard a draft or rejected version"},
	} {
		name := string(move.action)
		serve(a, endpoint{"POST /rules/{id}/" + name, move.need, name + "-rule", move.summary, 0},
			func(ctx context.Context, caller rules.Caller, in *stepRequest) (*ruleAnswer, error) {
				d, err := studio.Only(a.Reviews.Act(ctx, caller, move.action, []studio.Target{in.target()}, in.Body.Comment))
				moved, err := a.rule(d, err)
				if err == nil && move.action == rules.ActionApprove {
					moved.Body.Warnings = a.warnings(ctx, caller, d)
				}
				return moved, err
			})
	}
	serve(a, endpoint{"POST /rules/{id}/retire", rules.MayAuthor, "retire-rule", "Submit a live rule's retirement for review", 0}, a.retire)
	serve(a, endpoint{"POST /rules/{id}/rollback", rules.MayAuthor, "roll-back-rule", "Submit an earlier version for review again", 0}, a.rollBack)
	serve(a, endpoint{"GET /rules/{id}/versions", rules.MayView, "list-versions", "List a rule's versions, oldest first", 0}, a.listVersions)
}

func (a api) retire(ctx context.Context, caller rules.Caller, in *stepRequest) (*ruleAnswer, error) {
	return a.rule(a.Reviews.Retire(ctx, caller, in.target(), in.Body.Comment))
}

// Rollback is the body that proposes an earlier version anew.
type Rollback struct {
	_ struct{} `additionalProperties:"true"`
	Step
	To int `json:"to" doc:"The version to go back to."`
}

func (a api) rollBack(ctx context.Context, caller rules.Caller, in *struct {
	ByID
	Body Rollback
}) (*ruleAnswer, error) {
	target := studio.Target{ID: in.ID, Seen: in.Body.Version}
	return a.rule(a.Reviews.RollBack(ctx, caller, target, in.Body.To, studio.Submission{Submit: true, Comment: in.Body.Comment}))
}

// VersionResource is one saved state of a rule.
type VersionResource struct {
	Version   int       `json:"version"`
	Table     string    `json:"table_fqn"`
	Rule      Entry     `json:"rule"`
	Retires   bool      `json:"retires,omitempty"`
	Author    string    `json:"author"`
	CreatedAt time.Time `json:"created_at"`
}

func (a api) listVersions(ctx context.Context, caller rules.Caller, in *ByID) (*answer[List[VersionResource]], error) {
	review, err := a.Reviews.Review(ctx, caller, in.ID, studio.Span{})
	return listOf(rules.Page[rules.Version]{Items: review.Versions}, func(v rules.Version) VersionResource {
		return VersionResource{v.Number, v.Table.String(), Entry{a.Rules.SummarizeVersion(review.Document, v).Rule}, v.Retires, v.Author, v.CreatedAt}
	}), err
}
