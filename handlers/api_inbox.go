package handlers

import (
	"context"
	"net/http"

	"dqstudio/rules"
)

// MailChoices is what a person also wants by e-mail.
type MailChoices struct {
	Topics []rules.Topic `json:"topics" enum:"review,decision,reply,incident"`
}

func (a api) addInbox() {
	serve(a, endpoint{"GET /inbox", rules.MaySeeRuns, "list-inbox", "List the caller's notices, newest first"},
		func(ctx context.Context, caller rules.Caller, in *struct {
			Unread bool `query:"unread"`
			Paging
		}) (*answer[List[rules.Notice]], error) {
			page, err := a.Inbox.List(ctx, caller, in.Unread, in.parse())
			return plainList(page), err
		})
	serveAs(a, http.StatusNoContent, endpoint{"POST /inbox/read", rules.MaySeeRuns, "read-inbox", "Mark the caller's notices as read"},
		func(ctx context.Context, caller rules.Caller, _ *struct{}) (*struct{}, error) {
			return &struct{}{}, a.Inbox.MarkRead(ctx, caller)
		})
	serve(a, endpoint{"GET /inbox/email", rules.MaySeeRuns, "get-email-choices", "Get what the caller also wants by e-mail"},
		func(ctx context.Context, caller rules.Caller, _ *struct{}) (*answer[MailChoices], error) {
			inbox, err := a.Inbox.Choices(ctx, caller)
			return &answer[MailChoices]{MailChoices{append([]rules.Topic{}, inbox.Mailed...)}}, err
		})
	serve(a, endpoint{"PUT /inbox/email", rules.MaySeeRuns, "set-email-choices", "Choose what the caller also wants by e-mail"},
		func(ctx context.Context, caller rules.Caller, in *struct{ Body MailChoices }) (*answer[MailChoices], error) {
			return &answer[MailChoices]{in.Body}, a.Inbox.Choose(ctx, caller, in.Body.Topics)
		})
}
