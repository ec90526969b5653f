package handlers

import (
	"cmp"
	"context"
	"strings"
	"time"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/registry"
	"dqstudio/rules/lists"
)

// ContractResource is a contract, showing its newest version.
type ContractResource struct {
	ID              string          `json:"id"`
	ContractID      string          `json:"contract_id" doc:"The id in its file. Routes take either."`
	Name            string          `json:"name"`
	Format          contract.Format `json:"format" enum:"observakit,odcs,dbt"`
	ContractVersion string          `json:"contract_version" doc:"The version in its file."`
	Tables          []string        `json:"tables" doc:"Every table that it reads, its own first."`
	Owner           string          `json:"owner,omitempty"`
	Version         int             `json:"version"`
	Status          rules.Status    `json:"status" enum:"draft,pending_approval,approved,rejected,retired,discarded"`
	LiveVersion     *int            `json:"live_version" doc:"Null while no version is in service."`
	Retires         bool            `json:"retires,omitempty" doc:"This version takes the contract out of service."`
	Reason          string          `json:"reason,omitempty" doc:"Why it was rejected."`
	Source          rules.Source    `json:"source"`
	UpdatedBy       string          `json:"updated_by"`
	UpdatedAt       time.Time       `json:"updated_at"`
}

func contractResource(d rules.Document) ContractResource {
	label := func(key string) string { return registry.Label(d.Current.Labels, key) }
	resource := ContractResource{
		ID: d.ID, ContractID: label(registry.LabelID), Name: d.Current.Title, Format: contract.Format(label(registry.LabelFormat)),
		ContractVersion: label(registry.LabelVersion), Tables: lists.Map(d.Current.Tables, rules.TableName.String), Owner: d.Current.Owner,
		Version: d.Current.Number, Status: d.Status, Retires: d.Current.Retires, Reason: d.Verdict, Source: d.Source, UpdatedBy: d.UpdatedBy, UpdatedAt: d.UpdatedAt,
	}
	if live, ok := d.Live(); ok {
		resource.LiveVersion = &live.Number
	}
	return resource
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

// ContractAt names a version of a contract.
type ContractAt struct {
	ByID
	Version int `query:"version" doc:"Without it, the live version, or the newest if none is live."`
}

func (a api) addContracts() {
	serve(a, endpoint{"POST /contracts", rules.MayAuthor, "import-contracts", "Save a version of each contract of a file that is new or has changed", 0}, a.importContracts)
	a.describeFileBody("/contracts")
	serve(a, endpoint{"GET /contracts", rules.MayView, "list-contracts", "List contracts", 0}, a.listContracts)
	serve(a, endpoint{"GET /contracts/{id}", rules.MayView, "get-contract", "Get a contract", 0}, a.getContract)
	serve(a, endpoint{"PUT /contracts/{id}", rules.MayAuthor, "edit-contract", "Save a new version, with its settings, as a draft", 0}, a.editContract)
	serve(a, endpoint{"GET /contracts/{id}/ledger", rules.MayView, "get-ledger", "List every clause, with where it stands", 0}, a.getLedger)
	serve(a, endpoint{"GET /contracts/{id}/export", rules.MayView, "export-contract", "Download a contract, in any format", 0}, a.exportContract)
	serve(a, endpoint{"POST /contracts/{id}/runs", rules.MayRun, "run-contract", "Run a live contract on each of its tables", 0}, a.runContract)
	addSteps(a, rules.KindContract, a.Contracts.Get, contractResource)
	a.addContractDrafts()
}

func (a api) listContracts(ctx context.Context, caller rules.Caller, in *struct {
	Paging
	Table  string          `query:"table"`
	Format contract.Format `query:"format" enum:"observakit,odcs,dbt"`
	Status rules.Status    `query:"status" enum:"live,draft,pending_approval,approved,rejected,retired,discarded"`
	Text   string          `query:"q"`
	Owner  string          `query:"owner"`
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
	return a.contractDetails(a.Contracts.Get(ctx, caller, in.ID))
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
	d, err := a.Contracts.Get(ctx, caller, in.ID)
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
	return a.contractDetails(a.Contracts.Get(ctx, caller, d.ID))
}

func (a api) versionAt(ctx context.Context, caller rules.Caller, at ContractAt) (rules.Document, rules.Version, error) {
	d, version, err := a.Contracts.Version(ctx, caller, at.ID, at.Version)
	if at.Version == 0 {
		version = d.InForceOrCurrent()
	}
	return d, version, err
}

func (a api) getLedger(ctx context.Context, caller rules.Caller, in *ContractAt) (*answer[List[LedgerEntry]], error) {
	d, version, err := a.versionAt(ctx, caller, *in)
	if err != nil {
		return nil, err
	}
	read := a.Contracts.Read(version)
	standings, err := a.Contracts.Standings(ctx, caller, d, version)
	ledger := List[LedgerEntry]{Items: []LedgerEntry{}}
	for _, standing := range append(standings, registry.Standing{Entries: contract.Ledger(read.Notes, nil)}) {
		for _, entry := range standing.Entries {
			line := LedgerEntry{standing.Mapped.String(), entry.Name, entry.Sentence().String(), entry.On.String(), entry.Line, entry.Standing, entry.Reason, nil, nil, ""}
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
	ContractAt
	Format contract.Format `query:"format" enum:"odcs,observakit,dqx" doc:"Without it, the contract as it was written."`
}) (*download, error) {
	_, version, err := a.versionAt(ctx, caller, in.ContractAt)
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
	return listOf(rules.Page[rules.Run]{Items: runs}, startedRun), err
}
