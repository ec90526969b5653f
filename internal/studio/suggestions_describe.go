package studio

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"dqstudio/internal/assist"
	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/lists"
	"dqstudio/rules/plain"
	"dqstudio/rules/profile"
)

// mostQueryTables is how many tables a model is told of for a cross-table query.
const mostQueryTables = 20

// ModelName names the language model, or is "" if there is none.
func (s *Suggestions) ModelName() string {
	if s.model == nil {
		return ""
	}
	return s.model.Name()
}

// Describe reads a description into candidates, in the background.
func (s *Suggestions) Describe(ctx context.Context, caller rules.Caller, d rules.Description) (rules.Run, error) {
	if err := plain.CheckText(d.Text); err != nil {
		return rules.Run{}, err
	}
	var stored rules.RuleSummary
	if d.RuleID != "" {
		found, err := s.rules.ByID(ctx, caller, []string{d.RuleID})
		if err != nil {
			return rules.Run{}, err
		}
		if stored, d.Tables = found[0], found[0].Current.Tables; !stored.Current.Table.IsCrossTable() {
			d.Tables = d.Tables[:1]
		}
	}
	asksModel := s.model != nil && !d.BuiltIn
	switch err := checkTables(caller, d.Tables); {
	case err != nil:
		return rules.Run{}, err
	case len(d.Tables) > mostQueryTables:
		return rules.Run{}, rules.InvalidField("tables", "Choose at most %d tables for one query.", mostQueryTables)
	case !asksModel && (d.RuleID != "" || len(d.Tables) > 1):
		return rules.Run{}, rules.InvalidField("text", "Changing a rule, or writing a query across tables, needs a language model. Use the editor instead.")
	}
	if err := s.tables.mustExist(ctx, d.Tables[0]); err != nil {
		return rules.Run{}, err
	}
	work, found := taskOn(d.Tables, "Reading the description of", CandidatesPath), rules.Suggestions{Source: rules.SourceWords, Description: d}
	if asksModel {
		found.Model, work.Title = s.model.Name(), "Asking "+s.model.Name()
	}
	run, err := startTask(ctx, s.runs, caller, work, func(ctx context.Context, extent extent) (rules.Suggestions, error) {
		if asksModel {
			extent.stepAside() // or a model that hangs would hold up every dry run
		}
		read, err := s.interpret(ctx, caller, d, stored)
		if err == nil {
			err = s.try(ctx, caller, read.Candidates)
		}
		done := found
		done.Findings = plain.WithoutNamedFaults(read, read.Candidates)
		return done, err
	})
	if err != nil || run.Status == rules.RunSuccess {
		return run, err
	}
	asked, err := json.Marshal(found)
	if err != nil {
		return run, err
	}
	return run, s.results.AddOutcome(ctx, askedID(run.ID), rules.Outcome{Output: asked}, now().Add(dryRunLife))
}

// askedID is where a description is kept apart from its run's value, so that it outlasts a failure.
func askedID(runID string) string { return runID + "-asked" }

// asked returns what a run that has no value was asked, if that was a description.
func (s *Suggestions) asked(ctx context.Context, runID string) (asked rules.Suggestions, err error) {
	outcome, err := s.results.Outcome(ctx, askedID(runID))
	if errors.Is(err, rules.ErrNotFound) {
		return asked, nil
	} else if err != nil {
		return asked, err
	}
	err = json.Unmarshal(outcome.Output, &asked)
	return asked, err
}

func (s *Suggestions) interpret(ctx context.Context, caller rules.Caller, d rules.Description, stored rules.RuleSummary) (rules.Findings, error) {
	if len(d.Tables) > 1 || stored.Current.Table.IsCrossTable() {
		return s.askForQuery(ctx, caller, d, stored)
	}
	table, err := s.tables.read(ctx, caller, d.Tables[0])
	if err != nil {
		return rules.Findings{}, err
	}
	settings, err := s.state.ModelSettings(ctx)
	if err != nil {
		return rules.Findings{}, err
	}
	setting, asksModel := plain.Setting{Table: table.Table}, s.model != nil && !d.BuiltIn
	setting.Neighbours = s.tables.neighbours(ctx, caller, table, func(other rules.TableName) bool { return mentions(d.Text, other) }, 0)
	if !asksModel || settings.ShareValues {
		mask := s.tables.masking.forAll(ctx)
		if setting.Profile, err = s.tables.runner.Glance(ctx, table); err != nil {
			return rules.Findings{}, maskError(mask, err, table.Name)
		}
		mask.Profile(&setting.Profile)
	}
	if !asksModel {
		return plain.Read(d.Text, setting), nil
	}
	return s.ask(ctx, caller, assist.Request{Text: d.Text, Table: table.Table, Neighbours: setting.Neighbours, Values: setting.Profile.Columns}, stored)
}

func mentions(text string, table rules.TableName) bool {
	words := func(text string) string {
		return " " + strings.Join(lists.Map(rules.NameWords(text), rules.Singular), " ") + " "
	}
	return strings.Contains(words(text), words(table.Table))
}

func (s *Suggestions) ask(ctx context.Context, caller rules.Caller, request assist.Request, stored rules.RuleSummary) (rules.Findings, error) {
	request.Changing = stored.Rule
	request.Compile = func(list []rules.Rule) ([]rules.Problems, error) {
		run, err := s.rules.request(ctx, caller, request.Table.Name, list, extent{})
		if err != nil {
			return nil, err
		}
		return s.tables.runner.Refusals(ctx, run), nil
	}
	found, err := s.model.Propose(ctx, request)
	if stored.ID != "" && len(found.Candidates) > 0 {
		found.Candidates[0].Changes = &rules.ChangedRule{ID: stored.ID, Version: stored.Current.Number, Before: stored.Sentence}
	}
	return found, err
}

func (s *Suggestions) askForQuery(ctx context.Context, caller rules.Caller, d rules.Description, stored rules.RuleSummary) (rules.Findings, error) {
	request := assist.Request{Text: d.Text, CrossTable: true}
	request.Table.Name = cmp.Or(stored.Current.Table, rules.TableName{Catalog: rules.CrossTableCatalog, Table: "query_" + rules.NewID()[:6]})
	for _, name := range d.Tables {
		table, err := s.tables.read(ctx, caller, name)
		if err != nil {
			return rules.Findings{}, err
		}
		request.Neighbours = append(request.Neighbours, profile.Neighbour{Name: table.Name.String(), Table: table.Table})
	}
	found, err := s.ask(ctx, caller, request, stored)
	for i, candidate := range found.Candidates {
		if named, err := rules.ParseTableName(rules.CrossTableCatalog + "/" + candidate.Rule.Name()); err == nil && stored.ID == "" {
			found.Candidates[i].Table = named
		}
		found.Candidates[i].Rule = check.NamedAfter(found.Candidates[i].Table, candidate.Rule)
	}
	return found, err
}

// ModelSettings returns what admins have decided about the model.
func (s *Suggestions) ModelSettings(ctx context.Context) (rules.ModelSettings, error) {
	return s.state.ModelSettings(ctx)
}

// ShareValues allows or forbids data values in prompts.
func (s *Suggestions) ShareValues(ctx context.Context, caller rules.Caller, allowed bool) error {
	if err := caller.RequireAdmin(); err != nil {
		return err
	}
	settings, err := s.state.ModelSettings(ctx)
	if err != nil || settings.ShareValues == allowed {
		return err
	}
	summary := "Stopped sending data values to the language model"
	settings.ShareValues = allowed
	if allowed {
		summary = "Allowed sending data values to the language model"
	}
	settings.Record(entry(caller.Email, rules.ActionUpdate, rules.SubjectSettings, summary))
	return s.state.SaveModelSettings(ctx, settings)
}
