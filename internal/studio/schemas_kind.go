package studio

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"dqstudio/internal/runner"
	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/lists"
	"dqstudio/rules/schema"
	"dqstudio/rules/schema/declared"
)

// schemaKind plugs schemas into the lifecycle.
type schemaKind struct {
	tables *Tables
	// Read returns the table that a version declares.
	Read func(rules.Version) schema.Table
}

func newSchemaKind(tables *Tables) *schemaKind {
	return &schemaKind{tables, byVersion(2048, func(body string) schema.Table {
		t, _ := schema.ParseYAML(body) // it was valid when it was saved
		return t
	})}
}

// idOf checks the scope first, so that its answer does not say which tables have a schema.
func (k *schemaKind) idOf(caller rules.Caller, table string) (string, error) {
	name, err := rules.ParseTableName(table)
	if err != nil || len(rules.SplitName(table)) < 2 {
		return "", errNoSuch(rules.KindSchema)
	}
	return schemaDocumentID(name), caller.Require(rules.MayView, name.Scope())
}

// prepare opens no table, since a schema may well come before its table.
func (k *schemaKind) prepare(_ context.Context, _ rules.Caller, contents []rules.Content) []prepared {
	return lists.Map(contents, func(given rules.Content) prepared {
		t, problems := declared.Parse(given.Body)
		content, err := declared.Content(t, given.Body)
		return prepared{content, problems, cmp.Or(problems.Err(), err)}
	})
}

var errSchemaMoved = rules.InvalidField("table", "A schema keeps its table. To declare another table, make a new schema of this text.")

func (k *schemaKind) mayMove(context.Context, rules.Version, rules.TableName) error {
	return errSchemaMoved
}

func (k *schemaKind) fields(version rules.Version) []rules.FieldChange {
	return declared.Fields(k.Read(version))
}

func (k *schemaKind) assess(live, after rules.Version) rules.Assessment {
	if after.Retires {
		removal := contract.NewChange(contract.ContractRemoved, "the schema is retired, and no longer masks any column")
		return rules.Assessment{Changes: []rules.Change{removal}}
	}
	return rules.Assessment{Changes: schema.Diff(k.Read(live), k.Read(after))}
}

// personalColumns gives the PII class of each column that has one.
func (k *schemaKind) personalColumns(version rules.Version, table rules.TableName) map[string]string {
	if !version.Table.Is(table) {
		return nil
	}
	classes := map[string]string{}
	for _, c := range k.Read(version).Columns {
		classes[c.Name] = c.PII
	}
	return classes
}

// impact compares the rules that two versions offer. A table of other columns fails as a whole, and is
// told apart, or every row would hide what the other rules find.
func (k *schemaKind) impact(ctx context.Context, caller rules.Caller, before, after rules.Version, extent extent) (rules.Impact, error) {
	table, err := k.tables.read(ctx, caller, after.Table)
	if err != nil {
		return rules.Impact{}, notMadeYet(after.Table, err)
	}
	ofShape := func(rule rules.Rule) bool { return rule.Function() == "has_valid_schema" }
	ofRows := func(version rules.Version) []rules.Rule { return slices.DeleteFunc(k.offered(version, table), ofShape) }
	request := runner.Request{Table: table, Rules: ofRows(before), Open: k.tables.openerFor(caller, after.Table), Sample: extent.sample, Examples: exampleRows}
	impact, err := k.tables.runner.Compare(ctx, request, ofRows(after))
	if err != nil || after.Retires {
		return impact, err
	}
	request.Rules, request.Examples = slices.DeleteFunc(k.offered(after, table), func(rule rules.Rule) bool { return !ofShape(rule) }), 0
	shape, _, err := k.tables.runner.Run(ctx, request)
	for _, check := range shape.Checks {
		check.FailedRows = 0
		if check.IsTroubled() {
			impact.After.Checks = append(impact.After.Checks, check)
		}
	}
	return impact, err
}

func (k *schemaKind) offered(version rules.Version, table warehouse.Table) []rules.Rule {
	if !version.InForce() {
		return nil
	}
	return schema.Rules(k.Read(version), table.Engine.Dialect(), table.Columns)
}

// notMadeYet says what to do about a declared table that is not there. Other errors pass as they are.
func notMadeYet(name rules.TableName, err error) error {
	if errors.Is(err, rules.ErrNotFound) {
		return rules.Errorf(rules.ErrNotFound, "There is no table %s yet. The schema's SQL has the statement that creates it.", name)
	}
	return err
}
