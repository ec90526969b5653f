package studio

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"dqstudio/rules"
)

// NewComment starts a thread on a version or, with a ThreadID, replies to one.
type NewComment struct {
	Version  int
	Anchor   rules.Anchor
	ThreadID string
	Body     string
}

// Comment adds a comment. Whoever can see a document may discuss it.
func (r *Reviews) Comment(ctx context.Context, caller rules.Caller, id string, given NewComment) (rules.Comment, error) {
	comment := rules.Comment{
		Head: rules.Head{ID: rules.NewID()}, DocumentID: id, Version: given.Version, ThreadID: given.ThreadID,
		Anchor: given.Anchor, Author: caller.Email, Body: strings.TrimSpace(given.Body), CreatedAt: now(),
	}
	d, versions, err := r.withVersions(ctx, caller, id)
	if err != nil {
		return comment, err
	}
	if comment.Body == "" {
		return comment, rules.InvalidField("body", "Write something first.")
	} else if err := checkComment("body", comment.Body); err != nil {
		return comment, err
	}
	if given.ThreadID == "" {
		comment.ThreadID = comment.ID
	} else {
		first, err := r.thread(ctx, id, given.ThreadID)
		if err != nil {
			return comment, err
		}
		comment.Version, comment.Anchor = first.Version, first.Anchor
	}
	version, err := versionNumbered(versions, comment.Version)
	if err != nil {
		return comment, err
	}
	if _, ok := r.about(d.Kind, version, comment.Anchor); !ok {
		return comment, rules.InvalidField("body", "Version %d has no such field or line.", version.Number)
	}
	record := entry(caller.Email, rules.ActionCreate, rules.SubjectComment, fmt.Sprintf("Commented on version %d of “%s” on %s", version.Number, version.Title, version.Table))
	record.Comment = comment.Body
	comment.Record(record)
	if err := r.state.SaveComment(ctx, comment); err != nil {
		return comment, err
	}
	for _, tell := range r.onComment {
		tell(ctx, d, comment)
	}
	return comment, nil
}

// Resolve closes or reopens a thread. That is for whoever started it, and for authors.
func (r *Reviews) Resolve(ctx context.Context, caller rules.Caller, id, threadID string, resolved bool) error {
	d, err := r.Get(ctx, caller, id)
	if err != nil {
		return err
	}
	first, err := r.thread(ctx, id, threadID)
	if err == nil && first.Author != caller.Email {
		err = requireOn(caller, rules.MayAuthor, d)
	}
	if err != nil || resolved == (first.ResolvedBy != "") {
		return err
	}
	verb := "Reopened"
	first.ResolvedBy = ""
	if resolved {
		verb, first.ResolvedBy = "Resolved", caller.Email
	}
	first.Record(entry(caller.Email, rules.ActionUpdate, rules.SubjectComment, fmt.Sprintf("%s a thread on version %d of “%s” on %s", verb, first.Version, d.Current.Title, d.Current.Table)))
	return r.state.SaveComment(ctx, first)
}

func (r *Reviews) thread(ctx context.Context, documentID, threadID string) (rules.Comment, error) {
	first, err := r.state.Comment(ctx, threadID)
	if err == nil && (first.DocumentID != documentID || first.ThreadID != first.ID) {
		err = rules.Errorf(rules.ErrNotFound, "There is no such thread.")
	}
	return first, err
}

func (r *Reviews) threads(ctx context.Context, d rules.Document, versions []rules.Version) ([]rules.Thread, error) {
	comments, err := r.state.Comments(ctx, d.ID)
	replies := map[string][]rules.Comment{}
	for _, comment := range comments {
		if comment.ID != comment.ThreadID {
			replies[comment.ThreadID] = append(replies[comment.ThreadID], comment)
		}
	}
	var threads []rules.Thread
	for _, comment := range comments {
		if version, err := versionNumbered(versions, comment.Version); err == nil && comment.ID == comment.ThreadID {
			about, _ := r.about(d.Kind, version, comment.Anchor)
			threads = append(threads, rules.Thread{Comment: comment, Replies: replies[comment.ID], About: about})
		}
	}
	return threads, err
}

// about quotes what an anchor points at in a version, and reports whether it points at anything.
func (r *Reviews) about(k rules.Kind, version rules.Version, anchor rules.Anchor) (string, bool) {
	fields := r.fields(k, version)
	if i := slices.IndexFunc(fields, func(f rules.FieldChange) bool { return rules.FieldAnchor(f.Key) == anchor }); i >= 0 {
		return fields[i].Label + ": " + fields[i].After, true
	}
	for i, line := range strings.Split(strings.TrimSuffix(version.Body, "\n"), "\n") {
		if rules.LineAnchor(i+1) == anchor {
			return fmt.Sprintf("Line %d: %s", i+1, strings.TrimSpace(line)), true
		}
	}
	return "", anchor == ""
}
