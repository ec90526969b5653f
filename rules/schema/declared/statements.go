package declared

import (
	"dqstudio/rules/lists"
	"dqstudio/rules/schema"
	"dqstudio/rules/schema/ddl"
)

// Printed is a statement with its SQL, or with why there is none.
type Printed struct {
	ddl.Statement
	SQL    string `json:"sql,omitempty"`
	Reason string `json:"reason,omitempty" doc:"What the table or the options lack for it."`
}

// Statements prints all that a dialect has, with placeholders for the sources and places that are
// not given. The error says why the dialect cannot hold the table.
func Statements(d *ddl.Dialect, t schema.Table, options ddl.Options) ([]Printed, error) {
	if err := d.Check(t); err != nil {
		return nil, err
	}
	options = options.WithExamples(t)
	return lists.Map(d.Statements(), func(statement ddl.Statement) Printed {
		sql, err := d.SQL(t, statement.Name, options)
		if err != nil {
			return Printed{Statement: statement, Reason: err.Error()}
		}
		return Printed{Statement: statement, SQL: sql}
	}), nil
}

// SchemaIn is how a dialect names the schema that holds a table, or "" if the table does not say.
func SchemaIn(d *ddl.Dialect, t schema.Table) string {
	name, err := Place(t)
	if err != nil {
		return ""
	}
	return d.SchemaOf(name)
}

// Markdown is the dictionary, with a last section on the tables that the dialect cannot hold.
func Markdown(d *ddl.Dialect, modules []schema.Module) string {
	text, problems := d.Markdown(modules, false)
	if len(problems) > 0 {
		text += "\n## Left out\n\n"
	}
	for _, problem := range problems {
		text += "- " + problem.Message + "\n"
	}
	return text
}
