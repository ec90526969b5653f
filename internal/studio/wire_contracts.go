package studio

import "dqstudio/rules"

// ContractConfig is what data contracts need.
type ContractConfig struct {
	// Folder holds contracts that are reviewed elsewhere, and are live here as they are.
	Folder ContractFolder
	// APIKey lets ObservaKit's scripts in, as OBSERVAKIT_API_KEY does there.
	APIKey string
}

type contractServices struct{ Contracts *Contracts }

func (s *Studio) wireContracts(config Config) {
	kind := newContractKind(s.Tables, config)
	s.Reviews.kinds[rules.KindContract] = kind
	s.Runs.watch(rules.KindContract, kind)
	s.Contracts = &Contracts{
		contractKind: kind, state: config.State, reviews: s.Reviews, runs: s.Runs, rules: s.Rules, access: s.Access, alerts: s.Alerts, schedules: s.Schedules,
		profiles: s.Profiles, suggestions: s.Suggestions, apiKey: config.Contracts.APIKey, folder: folderWatch{ContractFolder: config.Contracts.Folder},
	}
}
