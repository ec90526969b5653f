package demo

import (
	"cmp"
	_ "embed"
	"strings"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/contract/registry"
)

//go:embed contract.yml
var sampleContract string

// registerContract makes a contract live. It is in warn mode, so the demo's incidents are its rules'.
func (s *seeder) registerContract() {
	s.do(func() error {
		imported, err := s.app.Contracts.Import(s.ctx, s.steward, studio.ContractImport{
			File: strings.NewReader(sampleContract), Settings: registry.Settings{WarnOnly: true}, Submission: studio.Submission{Submit: true}, Source: rules.SourceImport,
		})
		if err = cmp.Or(err, imported.Err()); err != nil {
			return err
		}
		return errOf(studio.Only(s.app.Reviews.Act(s.ctx, s.approver, rules.ActionApprove, []studio.Target{{ID: imported.Items[0].Document.ID, Seen: 1}}, "")))
	})
}
