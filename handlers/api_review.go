package handlers

import (
	"context"
	"time"

	"dqstudio/internal/studio"
	"dqstudio/rules"
)

// Reviewed is where a document of any kind stands in its review.
type Reviewed struct {
	ID          string       `json:"id"`
	Version     int          `json:"version" doc:"The newest version, which the other fields describe."`
	Status      rules.Status `json:"status" enum:"draft,pending_approval,approved,rejected,retired,discarded"`
	LiveVersion *int         `json:"live_version" doc:"Null while no version is in service."`
	Retires     bool         `json:"retires,omitempty" doc:"This version takes it out of service."`
	Reason      string       `json:"reason,omitempty" doc:"Why it was rejected."`
	Source      rules.Source `json:"source"`
	UpdatedBy   string       `json:"updated_by"`
	UpdatedAt   time.Time    `json:"updated_at"`
}

func reviewed(d rules.Document) Reviewed {
	resource := Reviewed{
		ID: d.ID, Version: d.Current.Number, Status: d.Status, Retires: d.Current.Retires, Reason: d.Verdict, Source: d.Source,
		UpdatedBy: d.UpdatedBy, UpdatedAt: d.UpdatedAt,
	}
	if live, ok := d.Live(); ok {
		resource.LiveVersion = &live.Number
	}
	return resource
}

// ByStatus narrows a list of documents.
type ByStatus struct {
	Status rules.Status `query:"status" enum:"live,draft,pending_approval,approved,rejected,retired,discarded" doc:"Retired and discarded ones are listed only when asked for."`
}

// AtVersion names a version of a document.
type AtVersion struct {
	ByID
	Version int `query:"version" doc:"Without it, the live version, or the newest if none is live."`
}

// Step is the body of a move in a review.
type Step struct {
	_           struct{} `additionalProperties:"true"`
	Version     int      `json:"version" doc:"The version that the caller saw."`
	Comment     string   `json:"comment,omitempty" nullable:"true" doc:"Required to reject."`
	Acknowledge bool     `json:"acknowledge,omitempty" doc:"Required to approve a breaking change that no version number announces."`
	To          int      `json:"to,omitempty" doc:"The version to roll back to."`
}

// plainly is the answer to a step that needs nothing but the document.
func plainly[Resource any](resource func(rules.Document) Resource) func(context.Context, rules.Caller, rules.Document) Resource {
	return func(_ context.Context, _ rules.Caller, d rules.Document) Resource { return resource(d) }
}

// addSteps gives a kind of document the routes of its review.
func addSteps[Resource any](a api, kind rules.Kind, resource func(context.Context, rules.Caller, rules.Document) Resource) {
	type move func(context.Context, rules.Caller, studio.Target, Step) (rules.Document, error)
	add := func(name string, need rules.Permission, summary string, take move) {
		route := endpoint{"POST /" + string(kind) + "s/{id}/" + name, need, name + "-" + string(kind), summary}
		serve(a, route, func(ctx context.Context, caller rules.Caller, in *struct {
			ByID
			Body Step
		}) (*answer[Resource], error) {
			d, err := a.Reviews.GetOf(ctx, caller, kind, in.ID)
			if err == nil {
				d, err = take(ctx, caller, studio.Target{ID: d.ID, Seen: in.Body.Version}, in.Body)
			}
			if err != nil {
				return nil, err
			}
			return &answer[Resource]{resource(ctx, caller, d)}, nil
		})
	}
	for _, decision := range []struct {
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
		add(string(decision.action), decision.need, decision.summary, func(ctx context.Context, caller rules.Caller, target studio.Target, step Step) (rules.Document, error) {
			return studio.Only(a.Reviews.Decide(ctx, caller, studio.Decision{Action: decision.action, Comment: step.Comment, Acknowledged: step.Acknowledge}, []studio.Target{target}))
		})
	}
	add("retire", rules.MayAuthor, "Submit a live "+string(kind)+"'s retirement for review", func(ctx context.Context, caller rules.Caller, target studio.Target, step Step) (rules.Document, error) {
		return a.Reviews.Retire(ctx, caller, target, step.Comment)
	})
	add("rollback", rules.MayAuthor, "Submit an earlier version for review again", func(ctx context.Context, caller rules.Caller, target studio.Target, step Step) (rules.Document, error) {
		if step.To < 1 {
			return rules.Document{}, rules.InvalidField("to", "Give the number of the version to go back to.")
		}
		return a.Reviews.RollBack(ctx, caller, target, step.To, studio.Submission{Submit: true, Comment: step.Comment})
	})
}
