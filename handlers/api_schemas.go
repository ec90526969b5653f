package handlers

import (
	"cmp"
	"context"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/contract/registry"
	"dqstudio/rules/lists"
	"dqstudio/rules/schema"
	"dqstudio/rules/schema/declared"
	"dqstudio/rules/schema/formats"
)

// SchemaResource is a table's schema, showing its newest version.
type SchemaResource struct {
	Reviewed
	Table string `json:"table_fqn" doc:"Routes take this in place of the id too."`
}

func schemaResource(d rules.Document) SchemaResource {
	return SchemaResource{reviewed(d), d.Current.Table.String()}
}

// SchemaDetails is a schema with its YAML, and what its open change means.
type SchemaDetails struct {
	SchemaResource
	Text    string         `json:"text"`
	Changes []rules.Change `json:"changes,omitempty" doc:"From the live version to this one."`
}

func (a api) addSchemas() {
	serve(a, endpoint{"POST /schemas", rules.MayAuthor, "import-schemas", "Save a version of each table of some files that is new or has changed"}, a.importSchemas)
	serve(a, endpoint{"GET /schemas", rules.MayView, "list-schemas", "List schemas"}, a.listSchemas)
	serve(a, endpoint{"GET /schemas/from-table", rules.MayView, "draft-schema", "Declare a live table as it is, without saving"}, a.draftSchema)
	serve(a, endpoint{"GET /schemas/{id}", rules.MayView, "get-schema", "Get a schema"}, a.getSchema)
	serve(a, endpoint{"PUT /schemas/{id}", rules.MayAuthor, "edit-schema", "Save a new version as a draft"}, a.editSchema)
	serve(a, endpoint{"GET /schemas/{id}/rules", rules.MayAuthor, "list-offered-rules", "List the rules that a live schema offers"}, a.listOffered)
	serve(a, endpoint{"POST /schemas/{id}/rules", rules.MayAuthor, "adopt-offered-rules", "Save the offered rules that are new or have changed"}, a.adoptOffered)
	addSteps(a, rules.KindSchema, plainly(schemaResource))
	a.addSchemaPrinting()
}

// SchemaFile is a file of dbsa's Python, which is read and never run, or of YAML.
type SchemaFile struct {
	Path string `json:"path,omitempty" doc:"Its name, by which other files import it and problems name it."`
	Text string `json:"text"`
}

func schemaFiles(files []SchemaFile) []formats.File {
	return lists.Map(files, func(file SchemaFile) formats.File { return formats.File{Path: file.Path, Data: []byte(file.Text)} })
}

// SchemaImportRequest is the body that imports files.
type SchemaImportRequest struct {
	Files   []SchemaFile `json:"files" minItems:"1"`
	Schema  string       `json:"schema,omitempty" doc:"catalog.schema of the tables that name none. Without it, each is looked for by its name."`
	Submit  bool         `json:"submit,omitempty" doc:"Submit for review, and not only save."`
	Comment string       `json:"comment,omitempty"`
	DryRun  bool         `json:"dry_run,omitempty" doc:"Say what would happen, and save nothing."`
}

// SchemaImportResult is what an import has done with each table.
type SchemaImportResult struct {
	Items    []SchemaImportItem `json:"items" nullable:"false"`
	Problems rules.Problems     `json:"problems,omitempty" doc:"What could not be read, by line. The field is the file."`
}

// SchemaImportItem is one table of an import.
type SchemaImportItem struct {
	Name    string           `json:"name"`
	Outcome registry.Outcome `json:"outcome" enum:"new,changed,unchanged,refused"`
	Reason  string           `json:"reason,omitempty" doc:"Why it was refused."`
	Schema  *SchemaResource  `json:"schema,omitempty"`
	Changes []rules.Change   `json:"changes,omitempty"`
}

func (a api) importSchemas(ctx context.Context, caller rules.Caller, in *struct{ Body SchemaImportRequest }) (*answer[SchemaImportResult], error) {
	work := a.Schemas.Import
	if in.Body.DryRun {
		work = a.Schemas.Preview
	}
	plan, err := work(ctx, caller, studio.SchemaImport{
		Files: schemaFiles(in.Body.Files), Schema: in.Body.Schema, Submission: studio.Submission{Submit: in.Body.Submit, Comment: in.Body.Comment}, Source: rules.SourceAPI,
	})
	items := lists.Map(plan.Items, func(item declared.Item) SchemaImportItem {
		described := SchemaImportItem{Name: item.Table.FullName(), Outcome: item.Outcome, Changes: item.Assessment.Changes}
		if item.Err != nil {
			described.Reason = item.Err.Error()
		} else if item.Document.ID != "" {
			described.Schema = new(schemaResource(item.Document))
		}
		return described
	})
	return &answer[SchemaImportResult]{SchemaImportResult{items, plan.Problems()}}, cmp.Or(err, plan.Err())
}

func (a api) listSchemas(ctx context.Context, caller rules.Caller, in *struct {
	Paging
	Table string `query:"table"`
	ByStatus
	Text string `query:"q"`
}) (*answer[List[SchemaResource]], error) {
	table, err := optionalTable("table", in.Table)
	if err != nil {
		return nil, err
	}
	page, err := a.Reviews.List(ctx, caller, rules.KindSchema, rules.DocumentFilter{Table: table, Status: in.Status, Text: in.Text, Paging: in.parse()})
	return listOf(page, schemaResource), err
}

func (a api) draftSchema(ctx context.Context, caller rules.Caller, in *struct {
	Table string `query:"table"`
}) (*answer[SchemaFile], error) {
	name, err := requiredTable("table", in.Table)
	if err != nil {
		return nil, err
	}
	drafted, err := a.Schemas.Draft(ctx, caller, name)
	return &answer[SchemaFile]{SchemaFile{drafted.Name + ".yaml", schema.YAML(drafted)}}, err
}

func (a api) schemaDetails(d rules.Document, err error) (*answer[SchemaDetails], error) {
	if err != nil {
		return nil, err
	}
	return &answer[SchemaDetails]{SchemaDetails{schemaResource(d), d.Current.Body, a.Reviews.Assess(d).Changes}}, nil
}

func (a api) getSchema(ctx context.Context, caller rules.Caller, in *ByID) (*answer[SchemaDetails], error) {
	return a.schemaDetails(a.Reviews.GetOf(ctx, caller, rules.KindSchema, in.ID))
}

// SchemaEdit is the body that adds a version.
type SchemaEdit struct {
	_       struct{} `additionalProperties:"true"`
	Text    string   `json:"text" doc:"The schema as YAML."`
	Version int      `json:"version" doc:"The version that was edited."`
}

func (a api) editSchema(ctx context.Context, caller rules.Caller, in *struct {
	ByID
	Body SchemaEdit
}) (*answer[SchemaDetails], error) {
	d, err := a.Reviews.GetOf(ctx, caller, rules.KindSchema, in.ID)
	if err != nil {
		return nil, err
	}
	return a.schemaDetails(a.Schemas.Save(ctx, caller, studio.Target{ID: d.ID, Seen: in.Body.Version}, in.Body.Text, rules.SourceAPI, studio.Submission{}))
}

// OfferedRule is a rule that a schema asks of its table.
type OfferedRule struct {
	Rule     Entry          `json:"rule"`
	Adopted  bool           `json:"adopted" doc:"The table has it already, live or on its way."`
	RuleID   string         `json:"rule_id,omitempty" doc:"The rule that was made of this, or of an earlier version."`
	Problems rules.Problems `json:"problems,omitempty"`
}

func (a api) listOffered(ctx context.Context, caller rules.Caller, in *ByID) (*answer[List[OfferedRule]], error) {
	d, err := a.Reviews.GetOf(ctx, caller, rules.KindSchema, in.ID)
	if err != nil {
		return nil, err
	}
	offer, err := a.Schemas.Offer(ctx, caller, d)
	return wholeList(offer.Entries, func(entry registry.RuleEntry) OfferedRule {
		return OfferedRule{Entry{entry.Rule}, entry.Known, entry.Replaces.ID, entry.Problems}
	}), err
}

// OfferAdoption is the body that saves offered rules.
type OfferAdoption struct {
	Names   []string `json:"names,omitempty" doc:"Only the rules of these names."`
	Submit  bool     `json:"submit,omitempty" doc:"Submit for review, and not only save."`
	Comment string   `json:"comment,omitempty"`
}

func (a api) adoptOffered(ctx context.Context, caller rules.Caller, in *struct {
	ByID
	Body OfferAdoption
}) (*answer[List[RuleResource]], error) {
	d, err := a.Reviews.GetOf(ctx, caller, rules.KindSchema, in.ID)
	if err != nil {
		return nil, err
	}
	saved, err := a.Schemas.Adopt(ctx, caller, d, in.Body.Names, studio.Submission{Submit: in.Body.Submit, Comment: in.Body.Comment})
	if err != nil {
		return nil, err
	}
	return wholeList(saved, a.ruleResource), nil
}
