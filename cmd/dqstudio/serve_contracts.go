package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"dqstudio/internal/studio"
	"dqstudio/rules/contract/dbt"
	"dqstudio/rules/contract/formats"
	"dqstudio/rules/contract/observakit"
)

type contractFlags struct {
	Contracts         string `env:"DQX_CONTRACTS,CONTRACTS_DIR" type:"existingdir" placeholder:"DIR" group:"Contracts" help:"A folder of contracts that are reviewed elsewhere. They are live and read-only here, and follow their files."`
	ContractsWarnOnly bool   `env:"DQX_CONTRACTS_WARN_ONLY" group:"Contracts" help:"Observe that folder's contracts without alerting."`
	ContractTestTag   string `env:"DQX_CONTRACT_TEST_TAG" default:"contract" placeholder:"TAG" group:"Contracts" help:"In that folder, dbt tests with this tag join their model's contract."`
	Constraints       bool   `name:"ingest-column-constraints-as-assertions" env:"DQX_INGEST_COLUMN_CONSTRAINTS_AS_ASSERTIONS" default:"true" negatable:"" group:"Contracts" help:"In that folder, check dbt models' constraints."`
	Kit               string `env:"DQX_KIT,OBSERVAKIT_CONFIG" type:"existingfile" placeholder:"kit.yml" group:"Contracts" help:"Take the contracts and alerts sections of an ObservaKit kit.yml."`
}

func (f contractFlags) kit() (kit observakit.Kit, err error) {
	if f.Kit == "" {
		return kit, nil
	}
	if kit, err = readKit(f.Kit); err == nil {
		err = kit.Problems.Err()
	}
	if err != nil {
		return kit, fmt.Errorf("%s: %w", f.Kit, err)
	}
	return kit, nil
}

func (f contractFlags) contractConfig(kit observakit.Kit) studio.ContractConfig {
	folder := studio.ContractFolder{Path: f.Contracts, WarnOnly: f.ContractsWarnOnly || kit.WarnOnly, Options: formats.Options{
		DBT: dbt.Options{TestTag: f.ContractTestTag, NoConstraints: !f.Constraints}, FreshnessColumn: kit.FreshnessColumn,
	}}
	if folder.Path == "" && kit.Enabled {
		folder.Path = kit.Folder
	}
	return studio.ContractConfig{Folder: folder, APIKey: os.Getenv("OBSERVAKIT_API_KEY")}
}

func (f contractFlags) startContracts(ctx context.Context, app *studio.Studio, kit observakit.Kit) error {
	if f.Kit != "" {
		if err := app.Contracts.ApplyKit(ctx, kit); err != nil {
			return err
		}
	}
	for _, problem := range kit.Problems {
		slog.WarnContext(ctx, "the kit.yml has a problem", "problem", problem.String())
	}
	return app.Contracts.WatchFolder(ctx)
}
