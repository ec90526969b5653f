package handlers

import (
	"cmp"
	"context"
	"slices"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/schema"
	"dqstudio/rules/schema/ddl"
	"dqstudio/rules/schema/declared"
	"dqstudio/rules/schema/formats"
)

func (a api) addSchemaPrinting() {
	serve(a, endpoint{"POST /schemas/sql", rules.MayView, "print-schema-sql", "Print a table's statements. Nothing is run"}, a.printSchemaSQL)
	serve(a, endpoint{"POST /schemas/alter", rules.MayView, "print-schema-alter", "Print the statements that alter a table. Nothing is run"}, a.printAlteration)
	serve(a, endpoint{"POST /schemas/markdown", rules.MayView, "print-schema-markdown", "Print the data dictionary as Markdown"}, a.printMarkdown)
	serve(a, endpoint{"GET /schemas/dictionary", rules.MayView, "search-dictionary", "Search the columns of live schemas"}, a.searchDictionary)
}

// DeclaredTable names a table in the studio, or in some files.
type DeclaredTable struct {
	ID      string       `json:"id,omitempty" doc:"A schema in the studio, or its table's name."`
	Version int          `json:"version,omitempty" doc:"Without it, the live version, or the newest if none is live."`
	Files   []SchemaFile `json:"files,omitempty" doc:"Instead of id."`
	Class   string       `json:"class,omitempty" doc:"Which table of the files, by its class or its name. Not needed if there is one."`
}

func (a api) declaredTable(ctx context.Context, caller rules.Caller, named DeclaredTable) (schema.Table, error) {
	if (named.ID == "") == (len(named.Files) == 0) {
		return schema.Table{}, rules.InvalidField("id", "Give either a schema's id or files.")
	} else if named.ID == "" {
		return declared.Pick(formats.Read(schemaFiles(named.Files)), named.Class)
	}
	_, version, err := a.Reviews.Version(ctx, caller, rules.KindSchema, named.ID, named.Version)
	if err != nil {
		return schema.Table{}, err
	}
	return a.Schemas.Read(version), nil
}

// schemaNameOf leaves a file's table in the schema that it names, as the command line does.
func (named DeclaredTable) schemaNameOf(t schema.Table, dialect *ddl.Dialect, given string) string {
	if named.ID == "" {
		return cmp.Or(given, t.Schema)
	}
	return cmp.Or(given, declared.SchemaIn(dialect, t))
}

// SchemaSQLRequest is the body that prints statements.
type SchemaSQLRequest struct {
	DeclaredTable
	Dialect   string      `json:"dialect,omitempty" doc:"databricks, postgres, duckdb, presto, trino, hive or redshift. Without it, that of the table's engine."`
	Statement string      `json:"statement,omitempty" doc:"Without it, every statement, with placeholders for the sources and places that are not given."`
	Options   ddl.Options `json:"options,omitzero" required:"false"`
}

func (a api) printSchemaSQL(ctx context.Context, caller rules.Caller, in *struct{ Body SchemaSQLRequest }) (*answer[List[declared.Printed]], error) {
	asked := in.Body
	t, err := a.declaredTable(ctx, caller, asked.DeclaredTable)
	if err != nil {
		return nil, err
	}
	dialect, err := a.Schemas.Dialect(asked.Dialect, t)
	if err != nil {
		return nil, err
	}
	asked.Options.Schema = asked.schemaNameOf(t, dialect, asked.Options.Schema)
	if asked.Statement == "" {
		all, err := declared.Statements(dialect, t, asked.Options)
		return &answer[List[declared.Printed]]{List[declared.Printed]{Items: all}}, err
	}
	sql, err := dialect.SQL(t, asked.Statement, asked.Options)
	if err != nil {
		return nil, err
	}
	statements := dialect.Statements()
	statement := statements[slices.IndexFunc(statements, func(s ddl.Statement) bool { return s.Name == asked.Statement })]
	return &answer[List[declared.Printed]]{List[declared.Printed]{Items: []declared.Printed{{Statement: statement, SQL: sql}}}}, nil
}

// AlterationRequest is the body that prints the way from one table to another.
type AlterationRequest struct {
	From    *DeclaredTable `json:"from,omitempty" doc:"Without it, the live table."`
	To      DeclaredTable  `json:"to"`
	Dialect string         `json:"dialect,omitempty"`
	Schema  string         `json:"schema,omitempty" doc:"Where the table is, if it does not say."`
}

// AlterationStep is one statement of an alteration.
type AlterationStep ddl.Step

// AlterationResource is the way from one table to another.
type AlterationResource struct {
	Steps   []AlterationStep `json:"steps" nullable:"false"`
	Script  string           `json:"script"`
	Changes []rules.Change   `json:"changes,omitempty"`
}

func (a api) printAlteration(ctx context.Context, caller rules.Caller, in *struct{ Body AlterationRequest }) (*answer[AlterationResource], error) {
	asked := in.Body
	after, err := a.declaredTable(ctx, caller, asked.To)
	if err != nil {
		return nil, err
	}
	after.Schema = cmp.Or(after.Schema, asked.Schema)
	dialect, err := a.Schemas.Dialect(asked.Dialect, after)
	if err != nil {
		return nil, err
	}
	var before schema.Table
	if asked.From == nil {
		before, err = a.Schemas.AsLive(ctx, caller, after)
	} else {
		before, err = a.declaredTable(ctx, caller, *asked.From)
	}
	if err != nil {
		return nil, err
	}
	steps, err := dialect.Alter(before, after, asked.To.schemaNameOf(after, dialect, asked.Schema))
	listed := lists.Map(steps, func(step ddl.Step) AlterationStep { return AlterationStep(step) })
	return &answer[AlterationResource]{AlterationResource{listed, ddl.Script(steps), schema.Diff(before, after)}}, err
}

// MarkdownRequest is the body that prints the dictionary.
type MarkdownRequest struct {
	Files   []SchemaFile `json:"files,omitempty" doc:"Without them, every live schema."`
	Dialect string       `json:"dialect,omitempty"`
	Nested  bool         `json:"ns,omitempty" doc:"Drop the title, and lift the headings by a level."`
}

// MarkdownResource is the dictionary, and what it leaves out.
type MarkdownResource struct {
	Markdown string         `json:"markdown"`
	Problems rules.Problems `json:"problems,omitempty"`
}

func (a api) printMarkdown(ctx context.Context, caller rules.Caller, in *struct{ Body MarkdownRequest }) (*answer[MarkdownResource], error) {
	dialect, err := a.Schemas.Dialect(in.Body.Dialect, schema.Table{})
	if err != nil {
		return nil, err
	}
	modules := formats.Read(schemaFiles(in.Body.Files))
	if len(modules) == 0 {
		modules, err = a.Schemas.Modules(ctx, caller)
	}
	text, unheld := dialect.Markdown(modules, in.Body.Nested)
	return &answer[MarkdownResource]{MarkdownResource{text, append(declared.Import{Files: modules}.Problems(), unheld...)}}, err
}

// DictionaryTable is a live schema, with the columns that a search is about.
type DictionaryTable struct {
	SchemaID    string             `json:"schema_id"`
	Table       string             `json:"table_fqn"`
	Description string             `json:"description,omitempty"`
	Columns     []DictionaryColumn `json:"columns"`
	Rules       []DictionaryRule   `json:"rules" doc:"The live rules that are about no one column."`
	RunID       string             `json:"run_id,omitempty" doc:"The run that gave the results."`
}

// DictionaryColumn is a declared column, and the live rules that read it.
type DictionaryColumn struct {
	Name        string           `json:"name"`
	Type        string           `json:"type"`
	Description string           `json:"description,omitempty"`
	Partition   bool             `json:"partition,omitempty"`
	PII         string           `json:"pii,omitempty"`
	Rules       []DictionaryRule `json:"rules"`
}

// DictionaryRule is a live rule, and its latest result.
type DictionaryRule struct {
	ID         string            `json:"id"`
	Sentence   string            `json:"sentence"`
	Status     rules.CheckStatus `json:"status,omitempty" doc:"Absent until this version has been run."`
	FailedRows int64             `json:"failed_rows"`
}

func dictionaryRule(rule declared.Rule) DictionaryRule {
	return DictionaryRule{rule.ID, rule.Sentence.String(), rule.Result.Status, rule.Result.FailedRows}
}

func (a api) searchDictionary(ctx context.Context, caller rules.Caller, in *struct {
	Paging
	Text     string `query:"q"`
	Personal bool   `query:"personal" doc:"Only the columns that have a PII class."`
}) (*answer[List[DictionaryTable]], error) {
	page, err := a.Schemas.Dictionary(ctx, caller, studio.DictionaryFilter{Text: in.Text, Personal: in.Personal, Paging: in.parse()})
	return listOf(page, func(entry declared.Entry) DictionaryTable {
		columns := lists.Map(entry.Columns, func(c declared.Column) DictionaryColumn {
			return DictionaryColumn{c.Name, c.Type.String(), c.Comment, c.Partition, c.PII, lists.Map(c.Rules, dictionaryRule)}
		})
		return DictionaryTable{entry.Document.ID, entry.Document.Current.Table.String(), entry.Table.Comment, columns, lists.Map(entry.Rules, dictionaryRule), entry.Quality.RunID}
	}), err
}
