package studio

import (
	"cmp"
	"context"
	"slices"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/draft"
	"dqstudio/rules/contract/odcs"
	"dqstudio/rules/dqx"
	"dqstudio/rules/lists"
)

func odcsFile(c contract.Contract) ContractFile {
	document, omitted := odcs.Write(c)
	return ContractFile{Filename: contractFilename(c.ID, contract.ODCS), Text: dqx.DocumentYAML(document), Omitted: omitted, Problems: c.Problems}
}

// FromRules spells a table's columns and live rules as an ODCS contract.
func (c *Contracts) FromRules(ctx context.Context, caller rules.Caller, name rules.TableName) (ContractFile, error) {
	return c.fromTable(ctx, caller, name, nil, nil)
}

// DraftPath is where a contract that is drafted from a table is drawn.
const DraftPath = "/contract-drafts"

// StartDraft profiles a table, and drafts a contract of its columns, its live rules and what the
// profile shows to hold.
func (c *Contracts) StartDraft(ctx context.Context, caller rules.Caller, name rules.TableName) (rules.Run, error) {
	if _, err := c.tables.read(ctx, caller, name); err != nil {
		return rules.Run{}, err
	}
	work := task{Title: "Profiling the table", Table: name, ResultPath: DraftPath}
	return startTask(ctx, c.runs, caller, work, func(ctx context.Context, extent extent) (ContractFile, error) {
		profile, err := c.profiles.Take(ctx, caller, name, rules.ProfileOptions{Sample: DefaultProfileSample})
		if err != nil {
			return ContractFile{}, err
		}
		extent.progress(0.5)
		candidates, err := c.suggestions.ForProfile(ctx, caller, profile)
		if err != nil {
			return ContractFile{}, err
		}
		advised := slices.DeleteFunc(candidates, func(c rules.Candidate) bool { return c.Optional || c.Known || c.Rule.Function() == "has_valid_schema" })
		var personal []string
		for _, column := range profile.Columns {
			if column.Personal != "" {
				personal = append(personal, column.Name)
			}
		}
		return c.fromTable(ctx, caller, name, lists.Map(advised, func(c rules.Candidate) rules.Rule { return c.Rule }), personal)
	})
}

// Draft returns what StartDraft has made.
func (c *Contracts) Draft(ctx context.Context, caller rules.Caller, runID string) (ContractFile, error) {
	_, file, err := taskResult[ContractFile](ctx, c.runs, caller, runID)
	return file, err
}

func (c *Contracts) fromTable(ctx context.Context, caller rules.Caller, name rules.TableName, more []rules.Rule, personal []string) (ContractFile, error) {
	if err := caller.Require(rules.MayView, name.Scope()); err != nil || name.IsCrossTable() {
		return ContractFile{}, cmp.Or(err, rules.Errorf(rules.ErrInvalid, "A contract is about a table, and a cross-table rule has none."))
	}
	table, err := c.tables.open(ctx, name)
	if err != nil {
		_, err = c.tables.Describe(ctx, caller, name) // in words that are fit for this caller
		return ContractFile{}, err
	}
	live, err := c.reviews.List(ctx, caller, rules.KindRule, rules.DocumentFilter{Table: name, Status: rules.StatusLive})
	if err != nil {
		return ContractFile{}, err
	}
	summary, err := c.tables.Summary(ctx, caller, name)
	drafted := draft.FromRules(table.Table, append(lists.Map(live.Items, func(d rules.Document) rules.Rule { return c.rules.parse(d.Approved).rule }), more...))
	for i, column := range drafted.Tables[0].Columns {
		if slices.Contains(personal, column.Name) {
			drafted.Tables[0].Columns[i].PII = "pii"
		}
	}
	drafted.Owner = summary.Ownership().Owner
	return odcsFile(drafted), err
}

// maxDictionaryRows bounds a data dictionary, which has a row for each column.
const maxDictionaryRows = 20_000

// Dictionary returns the rows of a table that is a data dictionary.
func (c *Contracts) Dictionary(ctx context.Context, caller rules.Caller, name rules.TableName) (rules.Rows, error) {
	table, err := c.tables.read(ctx, caller, name)
	if err != nil || name.IsCrossTable() {
		return rules.Rows{}, err
	}
	mask := c.tables.masking.forAll(ctx)
	mask.Reading(&table.Table)
	if table.Reading != nil && len(table.Reading.Rejected) > 0 {
		first := table.Reading.Rejected[0]
		return rules.Rows{}, rules.Errorf(rules.ErrInvalid, "Line %d of the dictionary cannot be read: %s.", first.Line, first.Reason)
	}
	rows, err := c.headAsWritten(ctx, table, maxDictionaryRows+1)
	if len(rows.Rows) > maxDictionaryRows {
		return rules.Rows{}, rules.Errorf(rules.ErrTooLarge, "A dictionary may have at most %d rows.", maxDictionaryRows)
	}
	mask.Rows(&rows)
	return rows, maskError(mask, err, name)
}

// headAsWritten gives each cell as its file has it, since 1,000 may look like one or like a thousand.
func (c *Contracts) headAsWritten(ctx context.Context, table warehouse.Table, n int) (rows rules.Rows, err error) {
	columns := table.TracedColumns()
	if table.Written != nil {
		if table.Relation, err = table.Written(ctx); err != nil {
			return rows, err
		}
		table.Columns = lists.Map(columns, func(column rules.Column) rules.Column {
			if slices.Contains(table.Reading.Respelled, column.Name) {
				return rules.Column{Name: rules.WrittenColumn(column.Name), Type: rules.Type{Kind: rules.TypeString}}
			}
			return column
		})
	}
	rows, err = c.tables.runner.Head(ctx, table, n)
	rows.Columns = columns
	return rows, err
}

// FromDictionary drafts an ODCS contract from a data dictionary. Without headings, they are guessed.
func (c *Contracts) FromDictionary(ctx context.Context, caller rules.Caller, dictionary rules.TableName, name string, headings draft.Headings) (ContractFile, error) {
	rows, err := c.Dictionary(ctx, caller, dictionary)
	if err != nil {
		return ContractFile{}, err
	}
	if len(headings) == 0 {
		headings = draft.Guess(rows.Columns)
	}
	drafted, err := draft.FromDictionary(name, rows, headings)
	return odcsFile(drafted), err
}
