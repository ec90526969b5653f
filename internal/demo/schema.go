package demo

import (
	"cmp"
	_ "embed"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/schema"
)

//go:embed schema.yml
var sampleSchema string

// declareSchema makes a schema live. The rules that it offers are left for the visitor to adopt.
func (s *seeder) declareSchema() {
	s.do(func() error {
		t, problems := schema.ParseYAML(sampleSchema)
		d, err := s.app.Schemas.Save(s.ctx, s.steward, studio.Target{}, schema.YAML(t), rules.SourceEditor, studio.Submission{Submit: true})
		if err = cmp.Or(problems.Err(), err); err != nil {
			return err
		}
		return errOf(studio.Only(s.app.Reviews.Act(s.ctx, s.approver, rules.ActionApprove, []studio.Target{{ID: d.ID, Seen: 1}}, "")))
	})
}
