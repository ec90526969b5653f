package declared

import (
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/contract/registry"
	"dqstudio/rules/lists"
	"dqstudio/rules/schema"
)

// Import is the tables of some files, set against what the studio has.
type Import struct {
	// Files says of each file what could not be read.
	Files []schema.Module
	Items []Item
}

// Item is one table of an import.
type Item struct {
	Name    rules.TableName
	Table   schema.Table
	Outcome registry.Outcome
	// Err says why it is refused.
	Err error
	// Assessment is of the change from the live version.
	Assessment rules.Assessment
	// Document is the schema in the studio, if it is there: as it was, or as the import has left it.
	Document rules.Document
}

// IsProposed reports whether the import saves or submits a version of the schema.
func (i Item) IsProposed() bool { return i.Outcome == registry.Added || i.Outcome == registry.Changed }

// Count is the number of items with an outcome.
func (i Import) Count(outcome registry.Outcome) (n int) {
	for _, item := range i.Items {
		if item.Outcome == outcome {
			n++
		}
	}
	return n
}

// Proposals counts the schemas that the import saves.
func (i Import) Proposals() int { return i.Count(registry.Added) + i.Count(registry.Changed) }

// LeftOut counts the tables that could not be read, or are refused.
func (i Import) LeftOut() int {
	n := i.Count(registry.Refused)
	for _, file := range i.Files {
		n += len(file.Unread)
	}
	return n
}

// Problems lists those of all the files, each with its file's name as its field.
func (i Import) Problems() (problems rules.Problems) {
	for _, file := range i.Files {
		for _, problem := range file.Problems {
			problem.Field = file.Path
			problems = append(problems, problem)
		}
	}
	return problems
}

// Err says why nothing at all could be imported, or is nil.
func (i Import) Err() error {
	switch {
	case len(i.Items) > i.Count(registry.Refused):
		return nil
	case len(i.Items) > 0:
		return i.Items[0].Err
	case len(i.Problems().Blocking()) > 0:
		return i.Problems().Err()
	}
	return rules.Errorf(rules.ErrInvalid, "No table is declared here. Give dbsa's Python files, or a schema's YAML.")
}

// Pick returns the one table of some files that has a class or a name; "" means their only table.
func Pick(files []schema.Module, name string) (schema.Table, error) {
	meant := schema.Called(slices.Concat(lists.Map(files, func(m schema.Module) []schema.Table { return m.Tables })...), name)
	switch unread := (Import{Files: files}).Problems().Err(); {
	case unread != nil && (len(meant) == 0 || name == ""):
		return schema.Table{}, unread
	case len(meant) == 0:
		return schema.Table{}, rules.InvalidField("class", "The files declare no such table.")
	case len(meant) > 1:
		return schema.Table{}, rules.InvalidField("class", "This could mean %d tables, such as %s. Name one.", len(meant), meant[0].Name)
	}
	return meant[0], nil
}

// Offer is the rules that a live schema asks of its table.
type Offer struct {
	Entries []registry.RuleEntry
	// Stale holds the rules of an earlier version that this one no longer asks for.
	Stale []rules.RuleSummary
}

// Fresh counts the rules that the table lacks, or has in an earlier form.
func (o Offer) Fresh() (n int) {
	for _, entry := range o.Entries {
		if entry.IsNew() {
			n++
		}
	}
	return n
}
