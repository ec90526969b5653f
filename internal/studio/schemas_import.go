package studio

import (
	"cmp"
	"context"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/contract/registry"
	"dqstudio/rules/dqx"
	"dqstudio/rules/lists"
	"dqstudio/rules/schema"
	"dqstudio/rules/schema/declared"
	"dqstudio/rules/schema/formats"
)

// SchemaImport is dbsa's Python files, or YAML, and how they are to be imported.
type SchemaImport struct {
	Files []formats.File
	// Schema is where the tables are that do not say so. Without it, each is looked for by its name.
	Schema string
	Submission
	Source rules.Source
}

// Preview says what importing files would do.
func (s *Schemas) Preview(ctx context.Context, caller rules.Caller, given SchemaImport) (declared.Import, error) {
	plan, _, err := s.plan(ctx, caller, given)
	return plan, err
}

// Import saves a version of each table that is new or has changed. One that cannot be read, or is
// refused, does not hold back the others.
func (s *Schemas) Import(ctx context.Context, caller rules.Caller, given SchemaImport) (declared.Import, error) {
	plan, contents, err := s.plan(ctx, caller, given)
	if err != nil {
		return plan, err
	}
	var proposals []proposal
	var drafts []Target
	var proposed, submitted []*declared.Item
	for i := range plan.Items {
		item := &plan.Items[i]
		target := Target{schemaDocumentID(item.Name), item.Document.Current.Number}
		if item.IsProposed() && s.repeats(*item) {
			drafts, submitted = append(drafts, target), append(submitted, item)
		} else if item.IsProposed() {
			proposals, proposed = append(proposals, proposal{target, prepared{Content: contents[i]}, given.Submission, given.Source}), append(proposed, item)
		}
	}
	attempts, err := s.reviews.propose(ctx, caller, rules.KindSchema, proposals)
	settleSchemas(proposed, attempts)
	if err == nil && given.Submit && len(drafts) > 0 {
		attempts, err = s.reviews.Act(ctx, caller, rules.ActionSubmit, drafts, given.Comment)
		settleSchemas(submitted, attempts)
	}
	return plan, err
}

func settleSchemas(items []*declared.Item, attempts []Attempt) {
	for i, attempt := range attempts {
		if attempt.Stored {
			items[i].Document = attempt.Document
		} else {
			items[i].Outcome = registry.Refused
			items[i].Err = cmp.Or(attempt.Err, rules.Errorf(rules.ErrConflict, "Someone changed another of these schemas meanwhile. Import the files again."))
		}
	}
}

// repeats reports whether an item says what the newest version of its schema does.
func (s *Schemas) repeats(item declared.Item) bool {
	d := item.Document
	return inUse(d) && !d.Current.Retires && s.says(d.Current, item.Table)
}

func (s *Schemas) says(version rules.Version, t schema.Table) bool {
	return schema.YAML(s.Read(version)) == schema.YAML(t)
}

// plan returns the content of each item too.
func (s *Schemas) plan(ctx context.Context, caller rules.Caller, given SchemaImport) (plan declared.Import, contents []rules.Content, err error) {
	if _, err := declared.Place(schema.Table{Schema: given.Schema}); err != nil && given.Schema != "" {
		return plan, nil, err
	}
	plan.Files = formats.Read(given.Files)
	locate := s.locator(ctx, caller, given.Schema)
	for i, file := range plan.Files {
		for _, t := range file.Tables {
			item := declared.Item{Table: t}
			if t.Schema == "" {
				item.Table.Schema, item.Err = locate(t.FullName())
			}
			content, err := declared.Content(item.Table, textOf(item.Table, given.Files[i], len(file.Tables) == 1))
			item.Name, item.Err = content.Table, cmp.Or(item.Err, err, caller.RequireOnAll(rules.MayAuthor, content.Tables))
			plan.Items, contents = append(plan.Items, item), append(contents, content)
		}
	}
	if len(plan.Items) > MaxBatch {
		return plan, nil, rules.Errorf(rules.ErrTooLarge, "One import may hold at most %d tables.", MaxBatch)
	}
	ids := lists.Map(plan.Items, func(item declared.Item) string { return schemaDocumentID(item.Name) })
	stored, err := s.state.DocumentsByID(ctx, ids)
	seen := map[string]bool{}
	for i, id := range ids {
		if item := &plan.Items[i]; item.Err == nil && seen[id] {
			item.Err = rules.Errorf(rules.ErrInvalid, "The files declare the table %s twice.", item.Name)
		}
		seen[id] = true
		s.classify(&plan.Items[i], stored[id], caller, given.Submit)
	}
	return plan, contents, err
}

func (s *Schemas) classify(item *declared.Item, d rules.Document, caller rules.Caller, submits bool) {
	item.Outcome = registry.Refused
	if item.Err != nil {
		return
	}
	switch item.Document = d; {
	case !inUse(d):
		item.Outcome = registry.Added
	case s.repeats(*item) && (!submits || !d.Allows(rules.ActionSubmit)):
		item.Outcome = registry.Unchanged
	case d.IsLive() && !d.HadHand(caller.Email) && s.says(d.Approved, item.Table): // Someone else's open change stays.
		item.Outcome = registry.Unchanged
	default:
		item.Outcome = registry.Changed
		if d.IsLive() {
			item.Assessment.Changes = schema.Diff(s.Read(d.Approved), item.Table)
		}
	}
}

// textOf keeps a file's own text, with its comments, where that is the YAML of just this table.
func textOf(t schema.Table, file formats.File, alone bool) string {
	if alone && t.Class == "" {
		decoded, _ := dqx.Decode(file.Data) // it has been read
		text := strings.ReplaceAll(string(decoded), "\r\n", "\n")
		if _, problems := declared.Parse(text); len(problems.Blocking()) == 0 {
			return text
		}
	}
	return schema.YAML(t)
}

// locator finds the schema of a table that names none: the given one, or that of its only namesake.
func (s *Schemas) locator(ctx context.Context, caller rules.Caller, given string) func(table string) (string, error) {
	var places map[string][]string
	return func(table string) (string, error) {
		if given != "" {
			return given, nil
		}
		if places == nil {
			places = map[string][]string{}
			for _, name := range s.tables.Names(ctx, caller, rules.MayAuthor) {
				places[strings.ToLower(name.Table)] = append(places[strings.ToLower(name.Table)], name.Scope().String())
			}
		}
		if found := places[strings.ToLower(table)]; len(found) == 1 {
			return found[0], nil
		} else if len(found) > 1 {
			return "", rules.InvalidField("schema", "Both %s and %s have a table %s. Say which schema is meant.", found[0], found[1], table)
		}
		return "", rules.InvalidField("schema", "There is no table %s yet. Say which schema it is to be in.", table)
	}
}
