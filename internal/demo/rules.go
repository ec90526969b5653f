package demo

import (
	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/dqx"
	"dqstudio/rules/library"
)

// writeRules saves each stage of rules.yml. A name that is already there gets a new version.
func (s *seeder) writeRules() {
	stages, err := dqx.ParseValue(sample("rules.yml"))
	s.do(func() error { return err })
	for _, stage := range stages.Items {
		var changes []studio.RuleChange
		for _, table := range stage.Get("tables").Fields {
			name, _ := rules.ParseTableName(table.Key) // a bad name fails the save
			for _, item := range table.Value.Items {
				rule := rules.Rule{Value: item}
				earlier := s.byName[rule.Name()]
				changes = append(changes, studio.RuleChange{Target: targetOf(earlier), Table: name, Rule: rule})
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
			changed = append(changed, targetOf(attempt.Document))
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

// shareRule puts a rule in the library, and makes it live on one table.
func (s *seeder) shareRule() {
	s.approve(func() (rules.Document, error) {
		rule := rules.NewRule("is_not_less_than", rules.Field{Key: "column", Value: rules.Text("price")}, rules.Field{Key: "limit", Value: rules.Int(0)})
		shared, _, err := s.app.Library.Save(s.ctx, s.steward, studio.TemplateChange{
			Title: "Price is not negative", Group: "The shop", Rule: rule, Slots: []rules.Slot{{Name: "price", Pattern: "*price", Type: "number"}},
		})
		if err != nil {
			return rules.Document{}, err
		}
		use := studio.RuleChange{Table: table("sales", "order_items"), Rule: library.Filled(shared, []string{"unit_price"})}
		return studio.Only(s.app.Rules.Save(s.ctx, s.steward, []studio.RuleChange{use}, rules.SourceLibrary, submitted("")))
	})
}

func (s *seeder) retireRule() {
	s.approve(func() (rules.Document, error) {
		return s.app.Reviews.Retire(s.ctx, s.steward, targetOf(s.byName["price_ends_in_99"]), "Prices may be round from next season.")
	})
}
