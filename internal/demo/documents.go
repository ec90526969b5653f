package demo

import (
	"cmp"
	"strings"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/contract/registry"
	"dqstudio/rules/pipeline"
	"dqstudio/rules/schema"
)

// registerContracts makes a contract of each format live, and puts a breaking change in review. They
// are in warn mode, so the demo's incidents are its rules'.
func (s *seeder) registerContracts() {
	submit := func(text, note string) (rules.Document, error) {
		imported, err := s.app.Contracts.Import(s.ctx, s.steward, studio.ContractImport{
			File: strings.NewReader(text), Settings: registry.Settings{WarnOnly: true}, Submission: submitted(note), Source: rules.SourceImport,
		})
		if err = cmp.Or(err, imported.Err()); err != nil {
			return rules.Document{}, err
		}
		return imported.Items[0].Document, nil
	}
	for _, name := range []string{"payments.odcs.yml", "order_items.observakit.yml", "manifest.json"} {
		s.approve(func() (rules.Document, error) { return submit(sample(name), "") })
	}
	breaking := strings.NewReplacer("version: 1.0.0", "version: 2.0.0", "logicalType: string, required: true", "logicalType: string")
	s.do(func() error {
		return errOf(submit(breaking.Replace(sample("payments.odcs.yml")), "Gift cards will have no method."))
	})
}

// declareSchema makes a schema live, and puts a change in review. The rules that it offers are left
// for the visitor to adopt.
func (s *seeder) declareSchema() {
	submit := func(target studio.Target, text, note string) (rules.Document, error) {
		t, problems := schema.ParseYAML(text)
		d, err := s.app.Schemas.Save(s.ctx, s.steward, target, schema.YAML(t), rules.SourceEditor, submitted(note))
		return d, cmp.Or(problems.Err(), err)
	}
	text := sample("customers.schema.yml")
	live := s.approve(func() (rules.Document, error) { return submit(studio.Target{}, text, "") })
	wider := strings.Replace(text, "\npii:", "\n  - {name: loyalty_points, type: integer, comment: Earned with each order.}\npii:", 1)
	s.do(func() error { return errOf(submit(targetOf(live), wider, "For the loyalty scheme.")) })
}

// registerPipeline makes a pipeline live, which gives the sales tables a lineage, and puts the
// renaming of a flow in review.
func (s *seeder) registerPipeline() {
	flow := pipeline.Dataflow{Files: pipeline.FilesIn(samples, "samples/pipeline"), Schema: rules.DefaultCatalog + ".sales"}
	live := s.approve(func() (rules.Document, error) {
		return s.app.Pipelines.Save(s.ctx, s.steward, studio.Target{}, flow, rules.SourceImport, submitted(""))
	})
	flow.Files[flow.SpecFile()] = strings.Replace(flow.Files[flow.SpecFile()], "f_orders", "f_order_files", 1)
	s.do(func() error {
		return errOf(s.app.Pipelines.Save(s.ctx, s.steward, targetOf(live), flow, rules.SourceEditor, submitted("A clearer name for the flow.")))
	})
}
