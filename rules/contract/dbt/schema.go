package dbt

import (
	"cmp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/lists"
)

// IsSchema reports whether a document is a dbt properties file.
func IsSchema(document rules.Value) bool {
	return document.Get("models").Kind == rules.ListValue || document.Get("sources").Kind == rules.ListValue
}

// schemaKeys are those that decide what is promised. Under ownKeys a project has names of its own.
var (
	schemaKeys = strings.Fields(`models sources config contract enforced columns data_type constraints expression to_columns tests data_tests
		arguments tags severity where warn_if error_if enabled versions latest_version alias materialized meta`)
	ownKeys = strings.Fields(`meta vars arguments grants labels tblproperties options external unit_tests semantic_models metrics
		databricks_tags query_tags column_types seeds snapshots exposures macros analyses groups saved_queries tests data_tests`)
	// testKeys stand beside a test's arguments, which the test's author has named.
	testKeys = strings.Fields("config arguments tags severity where warn_if error_if enabled")
)

type schemaReader struct {
	contract.Reading
	Options
	// resolved is set in a document that Model.Document wrote.
	resolved rules.Value
	// values counts those that the models so far repeat for their further versions.
	values int
}

// ReadSchema reads a schema.yml. It holds no catalog or schema, so a model's Location is its alias.
func ReadSchema(document rules.Value, options Options) Project {
	options.TestTag = cmp.Or(options.TestTag, DefaultTestTag)
	r, tables := schemaReader{Options: options, resolved: document.Get(resolvedKey)}, catalogue{}
	r.Spelling(document.Without(resolvedKey), schemaKeys, ownKeys)
	var project Project
	for _, source := range r.List(document, "sources") {
		for _, table := range r.List(source, "tables") {
			schema, name := cmp.Or(r.Text(source, "schema"), r.Text(source, "name")), r.Text(table, "name")
			tables[r.Text(source, "name")+"/"+name] = rules.JoinName(schema, cmp.Or(r.Text(table, "identifier"), name))
		}
	}
	for _, written := range r.List(document, "models") {
		if r.Text(written, "name") == "" {
			r.Invalid(written.Line, "each item of models needs a name")
			continue
		}
		versions := r.List(written, "versions")
		if len(versions) == 0 {
			versions = []rules.Value{{}}
		}
		latest := slices.MaxFunc(versions, func(a, b rules.Value) int { return contract.Major(a.Get("v").Text) - contract.Major(b.Get("v").Text) })
		if r.values += (len(versions) - 1) * written.Without("versions").Size(); r.values > rules.MaxValues {
			r.Invalid(written.Line, "the versions of the models repeat more than %d values", rules.MaxValues)
			break
		}
		for _, version := range versions {
			m := r.model(written, version)
			project.Models = append(project.Models, m)
			tables.add(m, cmp.Or(r.Text(written, "latest_version"), latest.Get("v").Text))
		}
	}
	for _, m := range project.Models {
		tables.resolveConstraints(m)
		tables.resolveTests(m)
	}
	project.Problems = slices.Compact(r.Sorted())
	return project
}

// setting finds a key under config, or else beside it.
func setting(key string, of ...rules.Value) rules.Value {
	for _, written := range of {
		for _, value := range []rules.Value{written.Get("config").Get(key), written.Get(key)} {
			if value.IsSet() {
				return value
			}
		}
	}
	return rules.Value{}
}

func tagsOf(written rules.Value) []string {
	return slices.Concat(contract.Names(written.Get("tags")), contract.Names(written.Get("config").Get("tags")))
}

func (r *schemaReader) model(written, version rules.Value) *Model {
	m := &Model{
		Name: r.Text(written, "name"), Version: r.Text(version, "v"), Line: written.Line, Tags: tagsOf(written),
		Description: strings.TrimSpace(setting("description", version, written).Text), Deprecation: setting("deprecation_date", version, written).Text,
	}
	m.ID = "model." + m.Title()
	if setting("materialized", version, written).Text != "ephemeral" {
		m.Location = rules.JoinName(cmp.Or(setting("alias", version, written).Text, strings.Replace(m.Title(), ".v", "_v", 1)))
	}
	if !strings.EqualFold(setting("enabled", version, written).Text, "false") {
		m.configure(setting("contract", version, written), setting("meta", version, written), r.Options)
	}
	if r.resolved.IsSet() {
		m.restore(r.resolved)
	}
	for _, column := range r.columnsOf(written, version) {
		r.column(m, column)
	}
	for _, constraint := range setting("constraints", version, written).Items {
		m.Constraints = append(m.Constraints, r.constraint(constraint, contract.Names(constraint.Get("columns"))))
	}
	if version.Get("tests").IsSet() || version.Get("data_tests").IsSet() {
		written = version
	}
	r.tests(m, written, "", nil)
	return m
}

// columnsOf gives a version the model's columns that it includes, and then its own.
func (r *schemaReader) columnsOf(written, version rules.Value) []rules.Value {
	inherited := slices.Clone(r.List(written, "columns"))
	var own []rules.Value
	excluded, inclusions, included := map[string]bool{}, 0, map[string]int{}
	for _, item := range r.List(version, "columns") {
		exclude := contract.Names(item.Get("exclude"))
		if item.Get("name").IsSet() {
			own, exclude = append(own, item), contract.Names(item)
		}
		for _, name := range exclude {
			excluded[name] = true
		}
		if include := item.Get("include"); include.Kind == rules.ListValue {
			inclusions++
			for _, name := range include.Strings() {
				included[name]++
			}
		}
	}
	return append(slices.DeleteFunc(inherited, func(column rules.Value) bool {
		name := column.Get("name").Text
		return excluded[name] || included[name] < inclusions
	}), own...)
}

func (r *schemaReader) column(m *Model, written rules.Value) {
	column := Column{unquoted(r.Text(written, "name")), r.Text(written, "data_type"), r.Text(written, "description"), piiOf(setting("meta", written), tagsOf(written))}
	if column.Name == "" {
		r.Invalid(written.Line, "each column of %s needs a name", m.Name)
		return
	} else if column.Type == "" && m.Contracted == ownContract {
		r.Invalid(written.Line, "%s has an enforced contract, so its column %s needs a data_type", m.Name, column.Name)
	}
	m.Columns = append(m.Columns, column)
	for _, constraint := range r.List(written, "constraints") {
		m.Constraints = append(m.Constraints, r.constraint(constraint, []string{column.Name}))
	}
	r.tests(m, written, column.Name, tagsOf(written))
}

func (r *schemaReader) constraint(written rules.Value, columns []string) Constraint {
	if r.Text(written, "type") == "" {
		r.Invalid(written.Line, "a constraint needs a type, as in - type: not_null")
	}
	return Constraint{
		strings.ToLower(r.Text(written, "type")), r.Text(written, "name"), r.Text(written, "expression"), columns,
		r.Text(written, "to"), contract.Names(written.Get("to_columns")), written.Line,
	}
}

// notArguments are the keys of a test that are not its arguments, even where they stand beside those.
var notArguments = strings.Fields(`severity tags enabled where limit warn_if error_if fail_calc store_failures store_failures_as meta
	database schema alias name description test_name config arguments column_name singular_sql`)

func (r *schemaReader) tests(m *Model, owner rules.Value, column string, inherited []string) {
	if owner.Get("tests").IsSet() && owner.Get("data_tests").IsSet() {
		r.Invalid(owner.Get("tests").Line, "give either tests or data_tests, not both")
	}
	for _, written := range slices.Concat(r.List(owner, "tests"), r.List(owner, "data_tests")) {
		kind, body := cmp.Or(written.Text, written.Get("test_name").Text), written
		if kind == "" && len(written.Fields) == 1 && !r.resolved.IsSet() {
			kind, body = written.Fields[0].Key, written.Fields[0].Value
		}
		r.Spelling(body, testKeys, ownKeys)
		test := Test{Kind: kind, Column: cmp.Or(column, r.Text(body, "column_name")), SQL: r.Text(body, "singular_sql"), Arguments: body.Get("arguments"), Line: written.Line}
		if kind == "" && !r.resolved.IsSet() {
			r.Invalid(written.Line, "a test is a name, or one name with its arguments indented under it")
			continue
		}
		for _, field := range body.Fields {
			if !slices.Contains(notArguments, field.Key) {
				test.Arguments = test.Arguments.With(field.Key, field.Value)
			}
		}
		test.Column, test.Arguments = cmp.Or(test.Column, test.Arguments.Get("column_name").Text), test.Arguments.Without("column_name")
		config := lists.Map(strings.Fields("severity where warn_if error_if fail_calc enabled"), func(key string) string { return setting(key, body).Text })
		test.TestConfig = TestConfig{config[0], config[1], config[2], config[3], config[4]}.withoutDefaults()
		test.Name = cmp.Or(r.Text(body, "name"), strings.TrimSuffix(strings.ReplaceAll(kind, ".", "_")+"_"+m.Name+"_"+test.Column, "_"))
		if r.resolved.IsSet() || !strings.EqualFold(config[5], "false") && slices.Contains(append(tagsOf(body), inherited...), r.TestTag) {
			m.Tests = append(m.Tests, test)
		}
	}
}
