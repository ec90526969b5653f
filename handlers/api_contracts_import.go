package handlers

import (
	"context"
	"io"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/dbt"
	"dqstudio/rules/contract/draft"
	"dqstudio/rules/contract/registry"
	"dqstudio/rules/lists"
)

// ContractImportRequest is a file of contracts, which is read as a stream, and how to import it.
type ContractImportRequest struct {
	As              string   `query:"as" enum:"contract,rules" default:"contract" doc:"Register each contract, or save its clauses as draft rules."`
	Submit          bool     `query:"submit" doc:"Submit for review, and not only save."`
	DryRun          bool     `query:"dry_run" doc:"Say what would happen, and save nothing."`
	Comment         string   `query:"comment"`
	Filename        string   `query:"filename" doc:"The id of an ObservaKit contract that has none."`
	Select          []string `query:"select,explode" doc:"Only these contracts or dbt models. * is any text."`
	Table           []string `query:"table,explode" doc:"NAME=TABLE: the studio's table for one of the contract's."`
	Catalog         string   `query:"catalog" doc:"Look in this catalog instead of the contract's."`
	Schema          string   `query:"schema" doc:"Look in this schema instead of the contract's."`
	Owner           string   `query:"owner"`
	Consumers       []string `query:"consumer,explode"`
	FreshnessColumn string   `query:"freshness_column"`
	WarnOnly        bool     `query:"warn_only"`
	IngestContracts bool     `query:"ingest_contracts" default:"true"`
	TestTag         string   `query:"contract_test_tag" default:"contract"`
	Constraints     bool     `query:"ingest_column_constraints_as_assertions" default:"true"`

	file io.Reader
}

// Resolve takes the body, which huma would otherwise read whole.
func (in *ContractImportRequest) Resolve(ctx huma.Context) []error {
	in.file = ctx.BodyReader()
	return nil
}

func (a api) describeFileBody(path string) {
	file := &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}
	a.huma.OpenAPI().Paths[path].Post.RequestBody = &huma.RequestBody{
		Required: true, Description: "An ObservaKit or ODCS contract, a dbt manifest.json or a schema.yml.",
		Content: map[string]*huma.MediaType{"application/yaml": file, "application/json": file},
	}
}

// ContractImportResult is what an import has done with each contract of its file.
type ContractImportResult struct {
	Items   []ContractImportItem `json:"items" nullable:"false"`
	Without []string             `json:"models_without_contract,omitempty"`
}

// ContractImportItem is one contract of an import.
type ContractImportItem struct {
	ContractID    string             `json:"contract_id"`
	Outcome       registry.Outcome   `json:"outcome" enum:"new,changed,unchanged,dropped,withdrawn,refused" doc:"Dropped is a dbt model that has lost its contract."`
	Reason        string             `json:"reason,omitempty" doc:"Why it was refused."`
	Contract      *ContractResource  `json:"contract,omitempty"`
	Changes       []rules.Change     `json:"changes,omitempty"`
	Problems      rules.Problems     `json:"problems,omitempty"`
	MissingTables []string           `json:"missing_tables,omitempty"`
	Rules         []ImportedRule     `json:"rules,omitempty" doc:"With as=rules."`
	Omitted       []contract.LeftOut `json:"omitted,omitempty" doc:"With as=rules, the clauses that no rule can say."`
}

// ImportedRule is one clause as a rule.
type ImportedRule struct {
	Table    string         `json:"table_fqn"`
	Rule     Entry          `json:"rule"`
	Saved    bool           `json:"saved" doc:"False if the table has it already, or if it has problems."`
	Problems rules.Problems `json:"problems,omitempty"`
}

func importItem(item registry.Item) ContractImportItem {
	described := ContractImportItem{
		ContractID: item.ID, Outcome: item.Outcome, Changes: item.Assessment.Changes, Problems: item.Problems,
		MissingTables: lists.Map(item.Missing, rules.TableName.String),
	}
	if item.Err != nil {
		described.Reason = item.Err.Error()
	}
	if item.Document.ID != "" {
		described.Contract = new(contractResource(item.Document))
	}
	for _, table := range item.Rules {
		described.Omitted = append(described.Omitted, table.Omitted...)
		for _, entry := range table.Entries {
			described.Rules = append(described.Rules, ImportedRule{table.Table.String(), Entry{entry.Rule}, entry.IsNew(), entry.Problems})
		}
	}
	return described
}

func choose(locator *registry.Locator, field, name, text string) error {
	table, err := requiredTable(field, text)
	locator.Chosen = append(locator.Chosen, registry.Mapping{Name: name, Table: table})
	return err
}

func (a api) importContracts(ctx context.Context, caller rules.Caller, in *ContractImportRequest) (_ *answer[ContractImportResult], err error) {
	given := studio.ContractImport{
		Filename: in.Filename, File: in.file, Select: in.Select, Locator: registry.Locator{Catalog: in.Catalog, Schema: in.Schema},
		DBT:        dbt.Options{NoContracts: !in.IngestContracts, TestTag: in.TestTag, NoConstraints: !in.Constraints},
		Settings:   registry.Settings{Owner: in.Owner, Consumers: in.Consumers, FreshnessColumn: in.FreshnessColumn, WarnOnly: in.WarnOnly},
		Submission: studio.Submission{Submit: in.Submit, Comment: in.Comment}, Source: rules.SourceAPI,
	}
	for _, pair := range in.Table {
		name, table, paired := strings.Cut(pair, "=")
		if !paired {
			return nil, rules.InvalidField("table", "Write NAME=TABLE, where NAME is the table's name in the contract.")
		} else if err := choose(&given.Locator, "table", name, table); err != nil {
			return nil, err
		}
	}
	var plan registry.Import
	switch asRules := in.As == "rules"; {
	case asRules && in.DryRun:
		plan, err = a.Contracts.PreviewRules(ctx, caller, given, contract.RuleOptions{})
	case asRules:
		plan, err = a.Contracts.ImportRules(ctx, caller, given, contract.RuleOptions{})
	case in.DryRun:
		plan, err = a.Contracts.Preview(ctx, caller, given)
	default:
		if plan, err = a.Contracts.Import(ctx, caller, given); err == nil && len(plan.Items) == 1 {
			err = plan.Err()
		}
	}
	return &answer[ContractImportResult]{ContractImportResult{lists.Map(plan.Items, importItem), plan.Without}}, err
}

// TableDraft is the body that drafts a contract from a table.
type TableDraft struct {
	Table string `json:"table_fqn"`
}

// DictionaryDraft is the body that drafts a contract from a data dictionary.
type DictionaryDraft struct {
	Dictionary string            `json:"dictionary" doc:"The table, such as an upload, that has a row for each column."`
	Name       string            `json:"name,omitempty" doc:"The table of the rows that name none."`
	Headings   map[string]string `json:"headings,omitempty" doc:"The heading for each meaning: column, table, type, description, required, nullable, unique, key, values, min, max, length, pattern, references, pii. Without it, they are guessed."`
}

// KitResult is what a kit.yml has given the studio.
type KitResult struct {
	rules.Alerting
	EveryMinutes float64        `json:"schedule_minutes,omitempty"`
	Problems     rules.Problems `json:"problems,omitempty"`
}

func (a api) addContractDrafts() {
	serve(a, endpoint{"GET /contracts/from-rules", rules.MayView, "export-rules-as-contract", "Download a table's live rules as an ODCS contract"},
		func(ctx context.Context, caller rules.Caller, in *struct {
			Table string `query:"table" required:"true"`
		}) (*download, error) {
			table, err := requiredTable("table", in.Table)
			if err != nil {
				return nil, err
			}
			return contractDownload(a.Contracts.FromRules(ctx, caller, table))
		})
	serve(a, endpoint{"POST /contracts/from-table", rules.MayAuthor, "draft-contract-from-table", "Start a run whose output is an ODCS contract, drafted from a table and its profile"},
		func(ctx context.Context, caller rules.Caller, in *struct{ Body TableDraft }) (*answer[StartedRun], error) {
			table, err := requiredTable("table_fqn", in.Body.Table)
			if err != nil {
				return nil, err
			}
			run, err := a.Contracts.StartDraft(ctx, caller, table)
			return &answer[StartedRun]{startedRun(run)}, err
		})
	serve(a, endpoint{"POST /contracts/from-dictionary", rules.MayAuthor, "draft-contract-from-dictionary", "Draft an ODCS contract from a data dictionary"}, a.draftFromDictionary)
	serve(a, endpoint{"POST /contracts/kit", rules.MayAdminister, "import-kit", "Import the contracts and alerts sections of an ObservaKit kit.yml"},
		func(ctx context.Context, caller rules.Caller, in *struct {
			RawBody []byte `contentType:"application/yaml"`
		}) (*answer[KitResult], error) {
			kit, err := a.Contracts.ImportKit(ctx, caller, in.RawBody)
			return &answer[KitResult]{KitResult{kit.Alerting, kit.Every.Minutes(), kit.Problems}}, err
		})
}

func (a api) draftFromDictionary(ctx context.Context, caller rules.Caller, in *struct{ Body DictionaryDraft }) (*answer[studio.ContractFile], error) {
	dictionary, err := requiredTable("dictionary", in.Body.Dictionary)
	if err != nil {
		return nil, err
	}
	headings := draft.Headings{}
	for meaning, heading := range in.Body.Headings {
		headings[draft.Meaning(meaning)] = heading
	}
	file, err := a.Contracts.FromDictionary(ctx, caller, dictionary, in.Body.Name, headings)
	return &answer[studio.ContractFile]{file}, err
}
