package demo

import (
	"embed"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/pipeline"
)

//go:embed pipeline
var samplePipeline embed.FS

// registerPipeline makes a pipeline live, which gives the sales tables a lineage.
func (s *seeder) registerPipeline() {
	s.do(func() error {
		flow := pipeline.Dataflow{Files: pipeline.FilesIn(samplePipeline, "pipeline"), Schema: rules.DefaultCatalog + ".sales"}
		d, err := s.app.Pipelines.Save(s.ctx, s.steward, studio.Target{}, flow, rules.SourceImport, studio.Submission{Submit: true})
		if err != nil {
			return err
		}
		return errOf(studio.Only(s.app.Reviews.Act(s.ctx, s.approver, rules.ActionApprove, []studio.Target{{ID: d.ID, Seen: 1}}, "")))
	})
}
