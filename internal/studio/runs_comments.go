package studio

import (
	"context"
	"fmt"
	"strings"

	"dqstudio/rules"
	"dqstudio/store"
)

// Comments returns what has been written about a run that Get returned, oldest first.
func (r *Runs) Comments(ctx context.Context, run rules.Run) ([]rules.Comment, error) {
	return r.state.Comments(ctx, store.RunThread+run.ID)
}

// Comment adds a comment to a recorded run, and tells whoever started it or has written about it.
func (r *Runs) Comment(ctx context.Context, caller rules.Caller, id, body string) (rules.Comment, error) {
	comment := rules.Comment{Head: rules.Head{ID: rules.NewID()}, DocumentID: store.RunThread + id, Author: caller.Email, Body: strings.TrimSpace(body), CreatedAt: timeOf(ctx)}
	run, err := r.status(ctx, caller, id)
	switch {
	case err != nil:
		return comment, err
	case !run.IsRecorded():
		return comment, rules.Errorf(rules.ErrInvalid, "A dry run is not kept, so it takes no comments.")
	case comment.Body == "":
		return comment, rules.InvalidField("body", "Write something first.")
	}
	if err := checkComment("body", comment.Body); err != nil {
		return comment, err
	}
	earlier, err := r.Comments(ctx, run)
	if err != nil {
		return comment, err
	}
	record := entry(caller.Email, rules.ActionCreate, rules.SubjectComment, fmt.Sprintf("Commented on the run %s of %s", id, run.Suite))
	record.Comment = comment.Body
	comment.Record(record)
	if err := r.state.SaveComment(ctx, comment); err != nil {
		return comment, err
	}
	notice := rules.Notice{
		ID: comment.ID, Topic: rules.TopicReply, To: []string{run.CapturedBy()}, Home: run.Tables.Home(), Actor: caller.Email,
		Subject: caller.Email + " commented on a run", Detail: run.Suite.String(), Path: "/runs/" + id, At: comment.CreatedAt,
	}
	for _, other := range earlier {
		notice.To = append(notice.To, other.Author)
	}
	r.incidents.inbox.tellLater(ctx, notice)
	return comment, nil
}
