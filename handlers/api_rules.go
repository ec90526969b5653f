package handlers

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/dqx"
)

// Entry is one entry of a DQX checks file.
type Entry struct{ rules.Rule }

// Schema leaves the entry open, since unknown keys are kept. The studio validates it.
func (Entry) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{
		Type: huma.TypeObject, AdditionalProperties: true, Description: "One entry of a DQX checks file.",
		Examples: []any{rules.NewRule("is_not_null", rules.Field{Key: "column", Value: rules.Text("email")})},
	}
}

// RuleResource is a rule, showing its newest version.
type RuleResource struct {
	Reviewed
	Table    string   `json:"table_fqn"`
	Rule     Entry    `json:"rule"`
	Sentence string   `json:"sentence"`
	Warnings []string `json:"warnings,omitempty" doc:"After an approval: a grant that schedules lack, or an export that failed."`
}

func (s *Server) ruleResource(d rules.Document) RuleResource {
	summary := s.Rules.Summarize(d)
	return RuleResource{Reviewed: reviewed(d), Table: d.Current.Table.String(), Rule: Entry{summary.Rule}, Sentence: summary.Sentence.String()}
}

func (a api) movedRule(ctx context.Context, caller rules.Caller, d rules.Document) RuleResource {
	resource := a.ruleResource(d)
	if slices.ContainsFunc(d.Changes, func(change rules.AuditEntry) bool { return change.Action == rules.ActionApprove }) {
		resource.Warnings = a.warnings(ctx, caller, d)
	}
	return resource
}

type ruleAnswer = answer[RuleResource]

func (a api) rule(d rules.Document, err error) (*ruleAnswer, error) {
	if err != nil {
		return nil, err
	}
	return &ruleAnswer{a.ruleResource(d)}, nil
}

func (a api) addRules() {
	serveAs(a, http.StatusCreated, endpoint{"POST /rules", rules.MayAuthor, "create-rule", "Save a new rule as a draft"}, a.createRule)
	serve(a, endpoint{"GET /rules", rules.MayView, "list-rules", "List rules"}, a.listRules)
	serve(a, endpoint{"GET /rules/{id}", rules.MayView, "get-rule", "Get a rule"}, a.getRule)
	serve(a, endpoint{"PUT /rules/{id}", rules.MayAuthor, "edit-rule", "Save a new version as a draft"}, a.editRule)
	serve(a, endpoint{"POST /rules/import", rules.MayAuthor, "import-rules", "Save the new rules of a DQX checks file as drafts"}, a.importRules)
	serve(a, endpoint{"GET /rules/export", rules.MayView, "export-rules", "Download live rules as a DQX checks file"}, a.exportRules)
	serve(a, endpoint{"GET /rules/{id}/versions", rules.MayView, "list-versions", "List a rule's versions, oldest first"}, a.listVersions)
	addSteps(a, rules.KindRule, a.movedRule)
}

// NewRule is the body that creates a rule.
type NewRule struct {
	_     struct{} `additionalProperties:"true"`
	Table string   `json:"table_fqn"`
	Rule  Entry    `json:"rule"`
}

func (a api) createRule(ctx context.Context, caller rules.Caller, in *struct{ Body NewRule }) (*ruleAnswer, error) {
	table, err := requiredTable("table_fqn", in.Body.Table)
	if err != nil {
		return nil, err
	}
	return a.saveRule(ctx, caller, studio.RuleChange{Table: table, Rule: in.Body.Rule.Rule})
}

func (a api) saveRule(ctx context.Context, caller rules.Caller, change studio.RuleChange) (*ruleAnswer, error) {
	return a.rule(studio.Only(a.Rules.Save(ctx, caller, []studio.RuleChange{change}, rules.SourceAPI, studio.Submission{})))
}

// RuleEdit is the body that adds a version. It may be a RuleResource sent back with changes.
type RuleEdit struct {
	_       struct{} `additionalProperties:"true"`
	Rule    Entry    `json:"rule"`
	Version int      `json:"version" doc:"The version that was edited."`
	Table   string   `json:"table_fqn,omitempty" doc:"Points the rule at another table. A live rule moves only if its own has gone."`
}

func (a api) editRule(ctx context.Context, caller rules.Caller, in *struct {
	ByID
	Body RuleEdit
}) (*ruleAnswer, error) {
	d, err := a.Reviews.GetOf(ctx, caller, rules.KindRule, in.ID)
	if err != nil {
		return nil, err
	}
	change := studio.RuleChange{Target: studio.Target{ID: in.ID, Seen: in.Body.Version}, Table: d.Current.Table, Rule: in.Body.Rule.Rule}
	if in.Body.Table != "" {
		if change.Table, err = requiredTable("table_fqn", in.Body.Table); err != nil {
			return nil, err
		}
	}
	return a.saveRule(ctx, caller, change)
}

func (a api) getRule(ctx context.Context, caller rules.Caller, in *ByID) (*ruleAnswer, error) {
	return a.rule(a.Reviews.GetOf(ctx, caller, rules.KindRule, in.ID))
}

func (a api) listRules(ctx context.Context, caller rules.Caller, in *struct {
	RuleFilter
	Paging
	ByStatus
}) (*answer[List[RuleResource]], error) {
	filter, err := in.RuleFilter.parse()
	if err != nil {
		return nil, err
	}
	filter.Status, filter.Paging = in.Status, in.Paging.parse()
	page, err := a.Rules.List(ctx, caller, filter)
	return listOf(page, func(rule rules.RuleSummary) RuleResource { return a.ruleResource(rule.Document) }), err
}

func (a api) importRules(ctx context.Context, caller rules.Caller, in *struct {
	Table       string `query:"table" required:"true"`
	ContentType string `header:"Content-Type"`
	RawBody     []byte `contentType:"application/yaml"`
}) (*answer[List[RuleResource]], error) {
	table, err := requiredTable("table", in.Table)
	if err != nil {
		return nil, err
	}
	filename := ""
	if strings.Contains(in.ContentType, "json") {
		filename = "checks.json"
	}
	list, err := dqx.Parse(filename, in.RawBody)
	if err != nil {
		return nil, err
	}
	saved, err := a.Rules.Import(ctx, caller, table, list, studio.ImportOptions{})
	return wholeList(saved, a.ruleResource), err
}

func (a api) exportRules(ctx context.Context, caller rules.Caller, in *struct {
	RuleFilter
	Format studio.ExportFormat `query:"format" enum:"yaml,json,zip" default:"yaml" doc:"A zip holds one YAML file for each table."`
}) (*download, error) {
	filter, err := in.parse()
	if err != nil {
		return nil, err
	}
	export, err := a.Rules.Export(ctx, caller, filter, in.Format)
	return &download{export.ContentType, attachment(export.Filename), export.Notice, export.Content}, err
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
	review, err := a.Reviews.ReviewOf(ctx, caller, rules.KindRule, in.ID, studio.Span{})
	return wholeList(review.Versions, func(v rules.Version) VersionResource {
		return VersionResource{v.Number, v.Table.String(), Entry{a.Rules.SummarizeVersion(review.Document, v).Rule}, v.Retires, v.Author, v.CreatedAt}
	}), err
}
