package handlers

import (
	"cmp"
	"context"
	"slices"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/form"
	"dqstudio/views"
)

// mostCards is how many rules the editor opens at once, and how many a queue or a table's page lists.
const mostCards = 200

// editor is the editor's state for the length of one request.
type editor struct {
	*studio.Studio
	ctx    context.Context
	caller rules.Caller
	own    form.Columns
	views.EditorPage
}

func (s *Server) newEditor(c echo.Context, name rules.TableName) (*editor, error) {
	e := &editor{Studio: s.Studio}
	e.ctx, e.caller = who(c)
	e.Name = name
	if name.IsCrossTable() {
		return e, nil
	}
	if err := e.caller.Require(rules.MayAuthor, name.Scope()); err != nil {
		return nil, err
	}
	table, err := s.Tables.Describe(e.ctx, e.caller, name)
	e.Name, e.Table, e.own = table.Name, table, form.ColumnsOf(table)
	return e, err
}

func tableOfEditor(c echo.Context) (rules.TableName, error) {
	if c.FormValue("cross") == "true" {
		return rules.TableName{Catalog: rules.CrossTableCatalog, Table: c.FormValue(views.CrossTableNameKey)}, nil
	}
	return requiredTable("table", c.FormValue("table"))
}

// editorInForm restores the editor from the page's hidden state and the open card's controls.
func (s *Server) editorInForm(c echo.Context) (*editor, error) {
	name, err := tableOfEditor(c)
	if err != nil {
		return nil, err
	}
	e, err := s.newEditor(c, name)
	if err != nil {
		return nil, err
	}
	drafts := values(c, "draft")
	if e.Open = numberValue(c, "open"); e.Open < 0 || e.Open >= len(drafts) || len(drafts) > mostCards+1 {
		return nil, rules.Errorf(rules.ErrInvalid, "The editor holds from 1 to %d rules.", mostCards)
	}
	for _, encoded := range drafts {
		draft, err := form.DecodeDraft(encoded)
		if err != nil {
			return nil, err
		}
		e.Cards = append(e.Cards, views.Card{Draft: draft})
	}
	e.Cards[e.Open].Fill(c.Request().PostForm, e.pickers(""))
	return e, nil
}

// pickers returns the columns to choose from. A reference that cannot be opened offers none, and
// validation says why.
func (e *editor) pickers(reference string) form.Tables {
	tables := form.Tables{Own: e.own, CrossTable: e.Name.IsCrossTable()}
	if reference != "" {
		if table, err := e.Tables.Reference(e.ctx, e.caller, e.Name, reference); err == nil {
			tables.Reference = form.ColumnsOf(table)
		}
	}
	return tables
}

func (e *editor) stored(rule rules.RuleSummary) views.Card {
	opened := form.Of(rule.Rule, e.pickers(rule.Rule.Reference()))
	return views.Card{Draft: form.Draft{Form: opened, ID: rule.ID, Seen: rule.Current.Number, Original: rule.Current.Body, Table: rule.Current.Table}}
}

func (e *editor) blank(column string) views.Card {
	if e.Name.IsCrossTable() {
		return views.Card{Draft: form.Draft{Form: form.Of(rules.NewRule(form.CrossTableFunction), e.pickers(""))}}
	}
	return views.Card{Draft: form.Draft{Form: form.New(column)}}
}

func (e *editor) change(card views.Card) studio.RuleChange {
	return studio.RuleChange{Target: studio.Target{ID: card.ID, Seen: card.Seen}, Table: e.Name, Rule: card.Outcome.Rule}
}

// inspect reads every card's form, and finds what is wrong with it.
func (e *editor) inspect() error {
	var complete []*views.Card
	var changes []studio.RuleChange
	for i := range e.Cards {
		card := &e.Cards[i]
		pickers := e.pickers(card.Reference())
		if i == e.Open {
			e.Pickers = pickers
		}
		card.Outcome = card.Form.Outcome(pickers)
		card.Problems = slices.Concat(card.Outcome.Problems, e.nameProblems(*card))
		for _, field := range card.Outcome.Blank {
			if card.Tried {
				card.Problems = append(card.Problems, rules.Problem{Field: field.Key, Message: "Fill this in."})
			}
		}
		if card.Outcome.Complete() {
			complete, changes = append(complete, card), append(changes, e.change(*card))
		}
	}
	found, err := e.Rules.Inspect(e.ctx, e.caller, e.Name, changes)
	for i, problems := range found {
		if !complete[i].AsYAML {
			problems = problems.WithoutLines()
		}
		complete[i].Problems = append(complete[i].Problems, problems...)
	}
	return err
}

// nameProblems checks a cross-table rule's name, which may stay blank until the rule is saved.
func (e *editor) nameProblems(card views.Card) rules.Problems {
	if _, err := rules.ParseTableName(e.Name.String()); err != nil && (card.Tried || e.Name.Table != "") {
		return rules.Problems{{Field: views.CrossTableNameKey, Message: "Give the rule a name of letters, digits, _ and -."}}
	}
	return nil
}

// offer looks up the values and tables that the open card's controls suggest.
func (e *editor) offer() error {
	card := e.Cards[e.Open]
	e.Values = map[string][]rules.ValueCount{}
	for _, column := range card.ValueColumns(e.Pickers) {
		values, err := e.Tables.Values(e.ctx, e.caller, e.Name, column.SQL)
		if _, err := aboutData(err); err != nil {
			return err
		}
		e.Values[column.SQL] = values
	}
	if slices.ContainsFunc(card.Arguments(e.Pickers), func(field form.Field) bool { return field.Kind == check.KindTable }) {
		e.TableNames = e.Tables.Choices(e.ctx, e.caller, rules.MayRead)
	}
	return nil
}

func (e *editor) feedback(id string) (said []views.Feedback, err error) {
	review, err := e.Reviews.Review(e.ctx, e.caller, id, studio.Span{})
	if d := review.Document; d.Status == rules.StatusRejected {
		said = append(said, views.Feedback{Author: d.UpdatedBy, About: "rejected it:", Text: d.Verdict})
	}
	for _, thread := range review.Threads {
		if thread.ResolvedBy == "" {
			said = append(said, views.Feedback{Author: thread.Author, About: "on “" + cmp.Or(thread.About, "the rule") + "”:", Text: thread.Body})
		}
	}
	return said, err
}
