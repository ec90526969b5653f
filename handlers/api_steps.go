package handlers

import (
	"context"

	"dqstudio/internal/studio"
	"dqstudio/rules"
)

// DocumentStep is the body of a move in the review of anything but a rule.
type DocumentStep struct {
	_ struct{} `additionalProperties:"true"`
	Step
	Acknowledge bool `json:"acknowledge,omitempty" doc:"Required to approve a breaking change that no version number announces."`
	To          int  `json:"to,omitempty" doc:"The version to roll back to."`
}

// finder returns a document of one kind.
type finder func(ctx context.Context, caller rules.Caller, id string) (rules.Document, error)

// addSteps gives a kind of document the routes of its review.
func addSteps[Resource any](a api, kind rules.Kind, find finder, resource func(rules.Document) Resource) {
	type move func(context.Context, rules.Caller, studio.Target, DocumentStep) (rules.Document, error)
	add := func(name string, need rules.Permission, summary string, take move) {
		route := endpoint{"POST /" + string(kind) + "s/{id}/" + name, need, name + "-" + string(kind), summary, 0}
		serve(a, route, func(ctx context.Context, caller rules.Caller, in *struct {
			ByID
			Body DocumentStep
		}) (*answer[Resource], error) {
			d, err := find(ctx, caller, in.ID)
			if err == nil {
				d, err = take(ctx, caller, studio.Target{ID: d.ID, Seen: in.Body.Version}, in.Body)
			}
			if err != nil {
				return nil, err
			}
			return &answer[Resource]{resource(d)}, nil
		})
	}
	for _, action := range []rules.Action{rules.ActionSubmit, rules.ActionApprove, rules.ActionReject, rules.ActionRevoke, rules.ActionDiscard} {
		need := rules.MayAuthor
		if action == rules.ActionApprove || action == rules.ActionReject {
			need = rules.MayApprove
		}
		add(string(action), need, "Mark the newest version as "+action.Done(), func(ctx context.Context, caller rules.Caller, target studio.Target, step DocumentStep) (rules.Document, error) {
			return studio.Only(a.Reviews.Decide(ctx, caller, studio.Decision{Action: action, Comment: step.Comment, Acknowledged: step.Acknowledge}, []studio.Target{target}))
		})
	}
	add("retire", rules.MayAuthor, "Submit a live "+kind.Noun()+"'s retirement for review", func(ctx context.Context, caller rules.Caller, target studio.Target, step DocumentStep) (rules.Document, error) {
		return a.Reviews.Retire(ctx, caller, target, step.Comment)
	})
	add("rollback", rules.MayAuthor, "Submit an earlier version for review again", func(ctx context.Context, caller rules.Caller, target studio.Target, step DocumentStep) (rules.Document, error) {
		return a.Reviews.RollBack(ctx, caller, target, step.To, studio.Submission{Submit: true, Comment: step.Comment})
	})
}
