package handlers

import (
	"cmp"
	"context"
	"strings"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/registry"
	"dqstudio/rules/lists"
)

// ContractResource is a contract, showing its newest version.
type ContractResource struct {
	Reviewed
	ContractID      string          `json:"contract_id" doc:"The id in its file. Routes take either."`
	Name            string          `json:"name"`
	Format          contract.Format `json:"format" enum:"observakit,odcs,dbt"`
	ContractVersion string          `json:"contract_version" doc:"The version in its file."`
	Tables          []string        `json:"tables" doc:"Every table that it reads, its own first."`
	Owner           string          `json:"owner,omitempty"`
}

func contractResource(d rules.Document) ContractResource {
	label := func(key string) string { return registry.Label(d.Current.Labels, key) }
	return ContractResource{
		Reviewed: reviewed(d), ContractID: label(registry.LabelID), Name: d.Current.Title, Format: contract.Format(label(registry.LabelFormat)),
		ContractVersion: label(registry.LabelVersion), Tables: lists.Map(d.Current.Tables, rules.TableName.String), Owner: d.Current.Owner,
	}
}

// ContractDetails is a contract with its text, and what its open change means.
type ContractDetails struct {
	ContractResource
	Text      string         `json:"text"`
	Consumers []string       `json:"consumers"`
	WarnOnly  bool           `json:"warn_only"`
	Changes   []rules.Change `json:"changes,omitempty" doc:"From the live version to this one."`
	Refusal   string         `json:"refusal,omitempty" doc:"Why this version cannot be submitted."`
	Affected  []string       `json:"affected_consumers,omitempty"`
}

// LedgerEntry is one clause of a contract, and where it stands.
type LedgerEntry struct {
	Table    string             `json:"table_fqn,omitempty"`
	Name     string             `json:"name"`
	Clause   string             `json:"clause"`
	Column   string             `json:"column,omitempty"`
	Line     int                `json:"line,omitempty"`
	Standing contract.Standing  `json:"standing" enum:"passing,failing,not_evaluated,descriptive,unchecked" doc:"Unchecked until this version has been run."`
	Reason   string             `json:"reason,omitempty"`
	Rule     *Entry             `json:"rule,omitempty" doc:"The clause as a DQX rule."`
	Check    *rules.CheckResult `json:"check,omitempty"`
	RunID    string             `json:"run_id,omitempty" doc:"The run whose quarantine has its failing rows."`
}

func (a api) addContracts() {
	serve(a, endpoint{"POST /contracts", rules.MayAuthor, "import-contracts", "Save a version of each contract of a file that is new or has changed"}, a.importContracts)
	a.describeFileBody("/contracts")
	serve(a, endpoint{"GET /contracts", rules.MayView, "list-contracts", "List contracts"}, a.listContracts)
	serve(a, endpoint{"GET /contracts/{id}", rules.MayView, "get-contract", "Get a contract"}, a.getContract)
	serve(a, endpoint{"PUT /contracts/{id}", rules.MayAuthor, "edit-contract", "Save a new version, with its settings, as a draft"}, a.editContract)
	serve(a, endpoint{"GET /contracts/{id}/ledger", rules.MayView, "get-ledger", "List every clause, with where it stands"}, a.getLedger)
	serve(a, endpoint{"GET /contracts/{id}/export", rules.MayView, "export-contract", "Download a contract, in any format"}, a.exportContract)
	serve(a, endpoint{"POST /contracts/{id}/runs", rules.MayRun, "run-contract", "Run a live contract on each of its tables"}, a.runContract)
	addSteps(a, rules.KindContract, plainly(contractResource))
	a.addContractDrafts()
}

func (a api) listContracts(ctx context.Context, caller rules.Caller, in *struct {
	Paging
	Table  string          `query:"table"`
	Format contract.Format `query:"format" enum:"observakit,odcs,dbt"`
	ByStatus
	Text  string `query:"q"`
	Owner string `query:"owner"`
}) (*answer[List[ContractResource]], error) {
	table, err := optionalTable("table", in.Table)
	if err != nil {
		return nil, err
	}
	filter := rules.DocumentFilter{Table: table, Status: in.Status, Text: in.Text, Owner: in.Owner, Paging: in.parse()}
	page, err := a.Contracts.List(ctx, caller, studio.ContractFilter{DocumentFilter: filter, Format: in.Format})
	return listOf(page, contractResource), err
}

func (a api) contractDetails(d rules.Document, err error) (*answer[ContractDetails], error) {
	if err != nil {
		return nil, err
	}
	read, assessment := a.Contracts.Read(d.Current), a.Reviews.Assess(d)
	details := ContractDetails{contractResource(d), read.Text, append([]string{}, read.Consumers...), read.Settings.WarnOnly, assessment.Changes, assessment.Refusal, nil}
	if rules.Breaks(assessment.Changes) {
		details.Affected = assessment.Consumers
	}
	return &answer[ContractDetails]{details}, nil
}

func (a api) getContract(ctx context.Context, caller rules.Caller, in *ByID) (*answer[ContractDetails], error) {
	return a.contractDetails(a.Reviews.GetOf(ctx, caller, rules.KindContract, in.ID))
}

// ContractEdit is the body that adds a version. Settings that it leaves out are cleared, but for tables.
type ContractEdit struct {
	_               struct{}          `additionalProperties:"true"`
	Text            string            `json:"text"`
	Version         int               `json:"version" doc:"The version that was edited."`
	TableMapping    map[string]string `json:"table_mapping,omitempty" doc:"The studio's table for each name in the contract."`
	Owner           string            `json:"owner,omitempty"`
	Consumers       []string          `json:"consumers,omitempty"`
	FreshnessColumn string            `json:"freshness_column,omitempty"`
	WarnOnly        bool              `json:"warn_only,omitempty"`
}

func (a api) editContract(ctx context.Context, caller rules.Caller, in *struct {
	ByID
	Body ContractEdit
}) (*answer[ContractDetails], error) {
	d, err := a.Reviews.GetOf(ctx, caller, rules.KindContract, in.ID)
	if err != nil {
		return nil, err
	}
	_, earlier := registry.Split(d.Current.Body)
	given := studio.ContractImport{
		Filename: earlier.File, File: strings.NewReader(in.Body.Text), Edited: studio.Target{ID: d.ID, Seen: in.Body.Version}, Source: rules.SourceAPI,
		Settings: registry.Settings{Owner: in.Body.Owner, Consumers: in.Body.Consumers, FreshnessColumn: in.Body.FreshnessColumn, WarnOnly: in.Body.WarnOnly},
	}
	for name, text := range in.Body.TableMapping {
		if err := choose(&given.Locator, "table_mapping", name, text); err != nil {
			return nil, err
		}
	}
	plan, err := a.Contracts.Import(ctx, caller, given)
	if err = cmp.Or(err, plan.Err()); err != nil {
		return nil, err
	}
	return a.contractDetails(a.Reviews.GetOf(ctx, caller, rules.KindContract, d.ID))
}

func (a api) getLedger(ctx context.Context, caller rules.Caller, in *AtVersion) (*answer[List[LedgerEntry]], error) {
	d, version, err := a.Reviews.Version(ctx, caller, rules.KindContract, in.ID, in.Version)
	if err != nil {
		return nil, err
	}
	read := a.Contracts.Read(version)
	standings, err := a.Contracts.Standings(ctx, caller, d, version)
	ledger := List[LedgerEntry]{Items: []LedgerEntry{}}
	for _, standing := range append(standings, registry.Standing{Entries: contract.Ledger(read.Notes, nil)}) {
		for _, entry := range standing.Entries {
			line := LedgerEntry{
				Table: standing.Mapped.String(), Name: entry.Name, Clause: entry.Sentence().String(), Column: entry.On.String(),
				Line: entry.Line, Standing: entry.Standing, Reason: entry.Reason,
			}
			if rule, err := read.RuleOf(standing.Table, entry.Clause); err == nil {
				line.Rule = &Entry{rule}
			}
			if entry.Check.Status != "" {
				line.Check, line.RunID = &entry.Check, standing.Run.ID
			}
			ledger.Items = append(ledger.Items, line)
		}
	}
	return &answer[List[LedgerEntry]]{ledger}, err
}

func contractDownload(file studio.ContractFile, err error) (*download, error) {
	return &download{ContentType: "application/yaml", Disposition: attachment(file.Filename), Body: []byte(file.Noted())}, err
}

func (a api) exportContract(ctx context.Context, caller rules.Caller, in *struct {
	AtVersion
	Format contract.Format `query:"format" enum:"odcs,observakit,dqx" doc:"Without it, the contract as it was written."`
}) (*download, error) {
	_, version, err := a.Reviews.Version(ctx, caller, rules.KindContract, in.ID, in.Version)
	if err != nil {
		return nil, err
	}
	return contractDownload(a.Contracts.Export(version, in.Format))
}

// StartedRun is a run to poll at /runs/{id}.
type StartedRun struct {
	ID     string          `json:"id"`
	Table  string          `json:"table_fqn"`
	Status rules.RunStatus `json:"status"`
}

func startedRun(run rules.Run) StartedRun { return StartedRun{run.ID, run.Table.String(), run.Status} }

func (a api) runContract(ctx context.Context, caller rules.Caller, in *ByID) (*answer[List[StartedRun]], error) {
	runs, err := a.Contracts.Run(ctx, caller, in.ID)
	return wholeList(runs, startedRun), err
}
