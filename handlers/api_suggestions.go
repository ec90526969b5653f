package handlers

import (
	"context"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/lists"
)

// SuggestionsResource is a search for rules and, once it has succeeded, what it found.
type SuggestionsResource struct {
	ID         string              `json:"id"`
	Status     rules.RunStatus     `json:"status" enum:"running,success,failed,canceled" doc:"While it is running, poll GET /suggestions/{id}. POST /runs/{id}/cancel stops it."`
	Error      string              `json:"error,omitempty"`
	Model      string              `json:"model,omitempty" doc:"The language model that was asked, if any."`
	Candidates []CandidateResource `json:"candidates" nullable:"false"`
	Omissions  []rules.Omission    `json:"omissions" nullable:"false" doc:"Sentences that were not understood, rules that were dropped, and tables that were passed over."`
}

// CandidateResource is a rule that may be saved.
type CandidateResource struct {
	Index    int                 `json:"index"`
	Table    string              `json:"table_fqn"`
	Rule     Entry               `json:"rule"`
	Sentence string              `json:"sentence"`
	Reason   string              `json:"reason"`
	Advised  bool                `json:"advised"`
	Known    bool                `json:"known" doc:"The table has this rule already."`
	Changes  string              `json:"changes_rule_id,omitempty" doc:"The rule of which it is a new version."`
	Checks   []rules.CheckResult `json:"checks" doc:"The results of its dry run."`
	Sample   *rules.Sample       `json:"sample,omitempty"`
}

type suggestionsAnswer = answer[SuggestionsResource]

func (a api) found(ctx context.Context, caller rules.Caller, id string, err error) (*suggestionsAnswer, error) {
	if err != nil {
		return nil, err
	}
	run, found, err := a.Suggestions.Get(ctx, caller, id)
	resource := SuggestionsResource{ID: id, Status: run.Status, Error: run.Error, Model: found.Model,
		Candidates: []CandidateResource{}, Omissions: append([]rules.Omission{}, found.Omissions...)}
	for i, c := range found.Candidates {
		candidate := CandidateResource{
			Index: i, Table: c.Table.String(), Rule: Entry{c.Rule}, Sentence: check.Sentence(c.Rule).String(), Reason: c.Reason,
			Advised: !c.Optional, Known: c.Known, Checks: c.Checks, Sample: c.Sample,
		}
		if c.Changes != nil {
			candidate.Changes = c.Changes.ID
		}
		resource.Candidates = append(resource.Candidates, candidate)
	}
	return &suggestionsAnswer{resource}, err
}

// SomeTables names one table or several.
type SomeTables struct {
	Table  string   `json:"table_fqn,omitempty"`
	Tables []string `json:"tables,omitempty" maxItems:"500" doc:"In place of table_fqn, for several."`
}

func (t SomeTables) parse() ([]rules.TableName, error) {
	return tablesNamed("tables", append([]string{t.Table}, t.Tables...)...)
}

// ProfileSuggestion is the body that asks for rules from the data.
type ProfileSuggestion struct {
	NewProfile
	ProfileID string `json:"profile_id,omitempty" doc:"A stored profile to use, in place of all the rest."`
}

// NewDescription is the body that asks for rules from words.
type NewDescription struct {
	SomeTables
	Text    string `json:"text"`
	RuleID  string `json:"rule_id,omitempty" doc:"The rule to change, in place of a table. Like a query across several tables, it needs a model."`
	BuiltIn bool   `json:"built_in,omitempty" doc:"Use the built-in reader even if there is a model."`
}

// Acceptance is the body that saves candidates.
type Acceptance struct {
	Indexes []int  `json:"candidates" doc:"Their indexes."`
	Submit  bool   `json:"submit,omitempty"`
	Comment string `json:"comment,omitempty"`
}

// ModelResource is the language model and what it may be told.
type ModelResource struct {
	Name        string `json:"name,omitempty" readOnly:"true" doc:"Absent if there is no model."`
	ShareValues bool   `json:"share_values"`
}

func (a api) addCandidates() {
	serve(a, endpoint{"POST /suggestions/profile", rules.MayAuthor, "suggest-from-profile", "Profile tables, and suggest the rules that they bear out"}, a.suggestFromProfile)
	serve(a, endpoint{"POST /suggestions/describe", rules.MayAuthor, "suggest-from-text", "Read a description into rules"}, a.suggestFromText)
	serve(a, endpoint{"GET /suggestions/{id}", rules.MayAuthor, "get-suggestions", "Get the candidates of a search for rules"},
		func(ctx context.Context, caller rules.Caller, in *ByID) (*suggestionsAnswer, error) {
			return a.found(ctx, caller, in.ID, nil)
		})
	serve(a, endpoint{"POST /suggestions/{id}/accept", rules.MayAuthor, "accept-suggestions", "Save candidates as drafts, or submit them"}, a.accept)
	serve(a, endpoint{"GET /model", rules.MayAdminister, "get-model", "Get the language model's settings"},
		func(ctx context.Context, _ rules.Caller, _ *struct{}) (*answer[ModelResource], error) {
			return a.model(ctx)
		})
	serve(a, endpoint{"PUT /model", rules.MayAdminister, "set-model", "Allow or forbid data values in prompts"},
		func(ctx context.Context, caller rules.Caller, in *struct{ Body ModelResource }) (*answer[ModelResource], error) {
			if err := a.Suggestions.ShareValues(ctx, caller, in.Body.ShareValues); err != nil {
				return nil, err
			}
			return a.model(ctx)
		})
}

func (a api) model(ctx context.Context) (*answer[ModelResource], error) {
	settings, err := a.Suggestions.ModelSettings(ctx)
	return &answer[ModelResource]{ModelResource{a.Suggestions.ModelName(), settings.ShareValues}}, err
}

func (a api) suggestFromProfile(ctx context.Context, caller rules.Caller, in *struct{ Body ProfileSuggestion }) (*suggestionsAnswer, error) {
	var run rules.Run
	tables, err := in.Body.parse()
	if in.Body.ProfileID != "" {
		run, err = a.Suggestions.FromStoredProfile(ctx, caller, in.Body.ProfileID)
	} else if err == nil {
		run, err = a.Suggestions.FromProfiles(ctx, caller, studio.ProfileRequest{Tables: tables, ProfileOptions: in.Body.ProfileOptions})
	}
	return a.found(ctx, caller, run.ID, err)
}

func (a api) suggestFromText(ctx context.Context, caller rules.Caller, in *struct{ Body NewDescription }) (*suggestionsAnswer, error) {
	tables, err := in.Body.parse()
	if err != nil {
		return nil, err
	}
	run, err := a.Suggestions.Describe(ctx, caller, rules.Description{Text: in.Body.Text, Tables: tables, RuleID: in.Body.RuleID, BuiltIn: in.Body.BuiltIn})
	return a.found(ctx, caller, run.ID, err)
}

func (a api) accept(ctx context.Context, caller rules.Caller, in *struct {
	ByID
	Body Acceptance
}) (*answer[List[RuleResource]], error) {
	saved, err := a.Suggestions.Accept(ctx, caller, in.ID, in.Body.Indexes, studio.Submission{Submit: in.Body.Submit, Comment: in.Body.Comment})
	return &answer[List[RuleResource]]{List[RuleResource]{Items: lists.Map(saved, a.ruleResource)}}, err
}
