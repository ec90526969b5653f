package demo

import (
	"context"
	_ "embed"
	"fmt"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/dqx"
)

//go:embed rules.yml
var sampleRules string

// seeder plays the demo's history through the studio's own operations. After the first error, its
// steps do nothing.
type seeder struct {
	ctx                      context.Context
	app                      *studio.Studio
	steward, approver, admin rules.Caller
	byName                   map[string]rules.Document
	err                      error
}

// Personas returns the sample roles.
func Personas(app *studio.Studio) []rules.Person {
	return []rules.Person{
		{Email: "steward@example.com", Name: "Steward", Groups: []string{"stewards", "sales-data"}},
		{Email: "approver@example.com", Name: "Approver", Groups: []string{"approvers"}},
		{Email: "admin@example.com", Name: "Admin", Groups: []string{app.Access.AdminGroup()}},
		{Email: "viewer@example.com", Name: "Viewer", Groups: []string{"analysts"}},
		{Email: "runner@example.com", Name: "Runner", Groups: []string{"analysts", "operators"}},
	}
}

// Fill gives an empty studio, which serves WriteTables' folder, its rules and their history. No
// scheduler may be running yet.
func Fill(ctx context.Context, app *studio.Studio, dir string) error {
	personas := Personas(app)
	s := &seeder{ctx: ctx, app: app, byName: map[string]rules.Document{}}
	s.admin = s.caller(personas[2])
	for group, role := range map[string]rules.Role{"stewards": rules.RoleAuthor, "approvers": rules.RoleApprover, "analysts": rules.RoleViewer, "operators": rules.RoleRunner} {
		s.do(func() error { return errOf(app.Access.MapGroup(ctx, s.admin, role, group, "")) })
	}
	for _, persona := range personas {
		s.do(func() error { return errOf(app.Access.SavePerson(ctx, s.admin, persona)) })
	}
	s.steward, s.approver = s.caller(personas[0]), s.caller(personas[1])
	s.organise()
	s.writeRules()
	s.discuss()
	s.registerContract()
	s.registerPipeline()
	s.declareSchema()
	s.playHistory(dir)
	if s.err != nil {
		return fmt.Errorf("set up the demo: %w", s.err)
	}
	return nil
}

func errOf[T any](_ T, err error) error { return err }

func (s *seeder) do(step func() error) {
	if s.err == nil {
		s.err = step()
	}
}

func (s *seeder) caller(person rules.Person) (caller rules.Caller) {
	s.do(func() (err error) {
		caller, err = s.app.Access.CallerOf(s.ctx, person)
		return err
	})
	return caller
}

func (s *seeder) organise() {
	for schema, ownership := range map[string]rules.Ownership{
		"sales": {Owner: "sales-data", Domain: "Sales"}, "finance": {Owner: "finance-data", Domain: "Finance"}, "catalog": {Owner: "merchandising", Domain: "Product"},
	} {
		names := []rules.TableName{{Catalog: rules.DefaultCatalog, Schema: schema}}
		s.do(func() error {
			return s.app.Tables.Assign(s.ctx, s.admin, names, studio.Assignment{Owner: &ownership.Owner, Domain: &ownership.Domain})
		})
	}
	settings := rules.DefaultSettings()
	settings.Labels = []rules.LabelDefinition{{Key: "tier", Values: []string{"gold", "silver", "bronze"}}, {Key: "pii"}}
	s.do(func() error { return s.app.Settings.Update(s.ctx, s.admin, settings) })
}

// writeRules saves each stage of rules.yml. A name that is already there gets a new version.
func (s *seeder) writeRules() {
	stages, err := dqx.ParseValue(sampleRules)
	s.do(func() error { return err })
	for _, stage := range stages.Items {
		var changes []studio.RuleChange
		for _, table := range stage.Get("tables").Fields {
			name, _ := rules.ParseTableName(table.Key) // a bad name fails the save
			for _, item := range table.Value.Items {
				rule := rules.Rule{Value: item}
				earlier := s.byName[rule.Name()]
				changes = append(changes, studio.RuleChange{Target: studio.Target{ID: earlier.ID, Seen: earlier.Current.Number}, Table: name, Rule: rule})
			}
		}
		submission := studio.Submission{Submit: stage.Get("submit").IsTrue(), Comment: stage.Get("note").Text}
		saved := s.keep(func() ([]studio.Attempt, error) {
			return s.app.Rules.Save(s.ctx, s.steward, changes, rules.SourceEditor, submission)
		})
		if verdict := rules.Action(stage.Get("verdict").Text); verdict != "" {
			s.keep(func() ([]studio.Attempt, error) {
				return s.app.Reviews.Act(s.ctx, s.approver, verdict, saved, stage.Get("reason").Text)
			})
		}
	}
}

func (s *seeder) keep(change func() ([]studio.Attempt, error)) (changed []studio.Target) {
	s.do(func() error {
		attempts, err := change()
		for _, attempt := range attempts {
			if attempt.Err != nil {
				return attempt.Err
			}
			s.byName[attempt.Current.Title] = attempt.Document
			changed = append(changed, studio.Target{ID: attempt.ID, Seen: attempt.Current.Number})
		}
		return err
	})
	return changed
}

func (s *seeder) discuss() {
	rule := s.byName["amount_in_range"]
	s.do(func() error {
		question, err := s.app.Reviews.Comment(s.ctx, s.approver, rule.ID, studio.NewComment{
			Version: rule.Current.Number, Anchor: rules.FieldAnchor("arguments.max_limit"), Body: "Why 1,000, rather than no upper limit?",
		})
		if err != nil {
			return err
		}
		return errOf(s.app.Reviews.Comment(s.ctx, s.steward, rule.ID, studio.NewComment{
			ThreadID: question.ID, Body: "Real baskets reach about 900. The few orders far above that look like amounts in cents.",
		}))
	})
}
