package demo

import (
	"context"
	"embed"
	"fmt"

	"dqstudio/internal/studio"
	"dqstudio/rules"
)

//go:embed samples
var samples embed.FS

func sample(name string) string {
	content, _ := samples.ReadFile("samples/" + name) // an empty one fails the step that uses it
	return string(content)
}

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
		{Email: "privacy@example.com", Name: "Privacy officer", Groups: []string{"stewards", "privacy"}},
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
	s.do(func() error {
		return errOf(app.Access.MapGroup(ctx, s.admin, rules.RoleUnmasker, "privacy", "local.sales"))
	})
	for _, persona := range personas {
		s.do(func() error { return errOf(app.Access.SavePerson(ctx, s.admin, persona)) })
	}
	s.steward, s.approver = s.caller(personas[0]), s.caller(personas[1])
	s.organise()
	s.writeRules()
	s.discuss()
	s.shareRule()
	s.registerContracts()
	s.registerPipeline()
	s.declareSchema()
	s.exportRules()
	s.routeAlerts()
	s.playHistory(dir)
	s.retireRule()
	s.do(func() error { return renameSuppliersColumn(dir) })
	s.do(func() error { return errOf(app.Access.CreateToken(ctx, s.steward, "The pipeline's CI", 90)) })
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
	settings.Variables = map[string]string{"longest_lead_days": "30"}
	s.do(func() error { return s.app.Settings.Update(s.ctx, s.admin, settings) })
}

func table(schema, name string) rules.TableName {
	return rules.TableName{Catalog: rules.DefaultCatalog, Schema: schema, Table: name}
}

func targetOf(d rules.Document) studio.Target { return studio.Target{ID: d.ID, Seen: d.Current.Number} }

func submitted(note string) studio.Submission { return studio.Submission{Submit: true, Comment: note} }

// approve makes live what a step submits.
func (s *seeder) approve(submit func() (rules.Document, error)) (d rules.Document) {
	s.do(func() (err error) {
		if d, err = submit(); err == nil {
			d, err = studio.Only(s.app.Reviews.Act(s.ctx, s.approver, rules.ActionApprove, []studio.Target{targetOf(d)}, ""))
		}
		return err
	})
	return d
}
