package handlers

import (
	"context"
	"slices"
	"strings"
	"time"

	"dqstudio/rules"
)

// RunQuery narrows the history of runs.
type RunQuery struct {
	Table    string          `query:"table"`
	Schema   string          `query:"schema" doc:"A catalog, or catalog.schema."`
	Status   rules.RunStatus `query:"status" enum:"running,success,failed,canceled,passed,not_passed"`
	Type     rules.RunType   `query:"type" enum:"manual,scheduled"`
	Batch    string          `query:"batch"`
	Schedule string          `query:"schedule"`
	Document string          `query:"document" doc:"A contract's id."`
	Mine     bool            `query:"mine"`
	From     string          `query:"from" doc:"A time in RFC 3339, or a day in UTC."`
	To       string          `query:"to" doc:"The same. A day is included."`
}

func (q RunQuery) parse(caller rules.Caller, paging rules.Paging) (filter rules.RunFilter, err error) {
	filter = rules.RunFilter{Status: q.Status, Type: q.Type, BatchID: q.Batch, ScheduleID: q.Schedule, DocumentID: q.Document, Paging: paging}
	if filter.From, err = parseMoment("from", q.From, 0); err != nil {
		return filter, err
	}
	if filter.To, err = parseMoment("to", q.To, 1); err != nil {
		return filter, err
	}
	if q.Mine {
		filter.StartedBy = caller.Email
	}
	if q.Schema != "" {
		place, err := parsePlace("schema", q.Schema, min(2, len(rules.SplitName(q.Schema))))
		filter.Scope = place.Scope()
		if err != nil {
			return filter, err
		}
	}
	filter.Table, err = optionalTable("table", q.Table)
	return filter, err
}

// parseMoment reads a time, or a day and then some more days.
func parseMoment(field, text string, daysOn int) (time.Time, error) {
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return day.AddDate(0, 0, daysOn), nil
	}
	at, err := time.Parse(time.RFC3339, text)
	if err != nil && text != "" {
		return at, rules.InvalidField(field, "Write a day like 2027-01-31, or a time like 2027-01-31T06:00:00Z.")
	}
	return at, nil
}

type runsRequest struct {
	RunQuery
	Paging
}

func (a api) findRuns(ctx context.Context, caller rules.Caller, in *runsRequest) (rules.Page[rules.Run], error) {
	filter, err := in.RunQuery.parse(caller, in.Paging.parse())
	if err != nil {
		return rules.Page[rules.Run]{}, err
	}
	return a.Runs.List(ctx, caller, filter)
}

func (a api) listRuns(ctx context.Context, caller rules.Caller, in *runsRequest) (*answer[List[RunResource]], error) {
	page, err := a.findRuns(ctx, caller, in)
	return listOf(page, runResource), err
}

// RunScopeBody picks tables: those in any of the catalogs, schemas and tables, with any of the labels,
// in any of the domains. A list that is empty asks for nothing.
type RunScopeBody struct {
	Catalogs []string `json:"catalogs,omitempty"`
	Schemas  []string `json:"schemas,omitempty"`
	Tables   []string `json:"tables,omitempty"`
	Labels   []string `json:"labels,omitempty" doc:"key or key=value. One rule that has it brings in all the rules of its table."`
	Domains  []string `json:"domains,omitempty"`
	Sample   int64    `json:"sample,omitempty" minimum:"0" doc:"How many rows to judge. 0, the default, is every row."`
}

func (b RunScopeBody) parse() (rules.RunScope, error) {
	scope := rules.RunScope{Labels: b.Labels, Domains: b.Domains}
	if slices.ContainsFunc(slices.Concat(b.Labels, b.Domains), func(text string) bool { return strings.TrimSpace(text) == "" }) {
		return scope, rules.InvalidField("labels", "A label or a domain cannot be empty.")
	}
	for depth, names := range [][]string{b.Catalogs, b.Schemas, b.Tables} {
		for _, name := range names {
			place, err := parsePlace([]string{"catalogs", "schemas", "tables"}[depth], name, depth+1)
			if err != nil {
				return scope, err
			}
			scope.Places = append(scope.Places, place)
		}
	}
	return scope, nil
}

func runScopeBody(scope rules.RunScope, sample int64) RunScopeBody {
	body := RunScopeBody{Labels: scope.Labels, Domains: scope.Domains, Sample: sample}
	for _, place := range scope.Places {
		switch {
		case place.Table != "":
			body.Tables = append(body.Tables, place.String())
		case place.Schema != "":
			body.Schemas = append(body.Schemas, place.String())
		default:
			body.Catalogs = append(body.Catalogs, place.String())
		}
	}
	return body
}

func (a api) startRuns(ctx context.Context, caller rules.Caller, in *struct{ Body RunScopeBody }) (*answer[List[RunResource]], error) {
	scope, err := in.Body.parse()
	if err != nil {
		return nil, err
	}
	runs, err := a.Runs.RunScope(ctx, caller, scope, in.Body.Sample)
	return wholeList(runs, runResource), err
}

// RunComment is something written about a run.
type RunComment struct {
	Body   string    `json:"body"`
	ID     string    `json:"id" readOnly:"true" required:"false"`
	Author string    `json:"author" readOnly:"true" required:"false"`
	At     time.Time `json:"created_at" readOnly:"true" required:"false"`
}

func runComment(comment rules.Comment) RunComment {
	return RunComment{comment.Body, comment.ID, comment.Author, comment.CreatedAt}
}

func (a api) listRunComments(ctx context.Context, caller rules.Caller, in *ByID) (*answer[List[RunComment]], error) {
	run, err := a.Runs.Get(ctx, caller, in.ID)
	if err != nil {
		return nil, err
	}
	comments, err := a.Runs.Comments(ctx, run)
	return wholeList(comments, runComment), err
}

func (a api) commentOnRun(ctx context.Context, caller rules.Caller, in *struct {
	ByID
	Body RunComment
}) (*answer[RunComment], error) {
	comment, err := a.Runs.Comment(ctx, caller, in.ID, in.Body.Body)
	return &answer[RunComment]{runComment(comment)}, err
}
