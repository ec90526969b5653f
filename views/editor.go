package views

import (
	"fmt"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/form"
)

// EditorPage is several rules of one table, of which one is open.
type EditorPage struct {
	// Name is the table's. For a cross-table rule its Table is the rule's name, as far as it is typed.
	Name  rules.TableName
	Cards []Card
	Open  int
	// Table is zero for a cross-table rule.
	Table rules.Table
	// Pickers and Values are what the open card's controls offer. Values are by a column's SQL.
	Pickers    form.Tables
	Values     map[string][]rules.ValueCount
	TableNames []rules.TableName
	Labels     []rules.LabelDefinition
	Known      []rules.Ownership
	// Feedback is what reviewers have said of the rules, to keep in sight while editing.
	Feedback []Feedback
	// Refusal says why what was just tried did not go through.
	Refusal string
}

// Feedback is a rejection's reason, or the start of an open thread.
type Feedback struct{ Author, About, Text string }

// Card is one rule in the editor.
type Card struct {
	form.Draft
	Outcome form.Outcome
	// Problems holds those of the form and of the rule that it describes.
	Problems rules.Problems
	// Checks are the rule's results in the last preview.
	Checks []rules.CheckResult
	// Overtaken is set when someone else has changed the rule since it was opened.
	Overtaken *Overtaken
}

// Overtaken is another person's change to a rule that is open in the editor.
type Overtaken struct {
	Message    string
	Comparison rules.Comparison
}

// Runnable reports whether the card holds a valid rule.
func (c Card) Runnable() bool { return c.Outcome.Complete() && len(c.Problems.Blocking()) == 0 }

// EditorCommand is what a button asks of the editor as a whole. Any other is a form.Command.
type EditorCommand string

// The editor's commands. Those from OpenCard on are followed by a card's index, and KeepMine
// then by the version that was shown.
const (
	AddCard       EditorCommand = "new"
	SaveDrafts    EditorCommand = "save"
	SaveAndSubmit EditorCommand = "submit"
	OpenCard      EditorCommand = "open"
	CloseCard     EditorCommand = "close"
	KeepMine      EditorCommand = "mine"
	TakeTheirs    EditorCommand = "theirs"
)

func (c EditorCommand) on(card int) string { return fmt.Sprintf("%s %d", c, card) }

// CrossTableNameKey is the field that holds a cross-table rule's name.
const CrossTableNameKey = "cross_table_name"

func (p *EditorPage) card() Card { return p.Cards[p.Open] }

func (p *EditorPage) control(field form.Field) control {
	return control{field, p.card().Inputs[field.Key], p}
}

func (p *EditorPage) unsaved() bool {
	return slices.ContainsFunc(p.Cards, func(card Card) bool {
		unwritten := p.Name.IsCrossTable() && card.ID == "" && !card.AsYAML && card.Inputs["arguments.query"].Text == ""
		return !unwritten && card.Changed(card.Outcome, p.Name)
	})
}

// cardTitle does not follow the typing, so that the controls below it never move.
func (p *EditorPage) cardTitle(i int) string {
	card := p.Cards[i]
	switch function, known := check.Lookup(card.Function); {
	case p.Name.IsCrossTable():
		return "Cross-table rule"
	case card.Picking:
		return "Pick a check"
	case card.AsYAML:
		return "DQX YAML"
	case known:
		return function.Title
	}
	return card.Function
}

// slots lists the keys whose problems have a place of their own in the open card.
func (p *EditorPage) slots() (keys []string) {
	if p.Name.IsCrossTable() {
		keys = append(keys, CrossTableNameKey)
	}
	if card := p.card(); card.AsYAML || card.Picking {
		return keys
	}
	for _, field := range p.card().Fields(p.Pickers) {
		if p.shows(field) {
			keys = append(keys, field.Key)
		}
	}
	return append(keys, form.LabelsKey)
}

// shows leaves out the fields that mean nothing for a cross-table rule, unless they are set.
func (p *EditorPage) shows(field form.Field) bool {
	unused := p.Name.IsCrossTable() && slices.Contains([]string{form.Name.Key, form.Filter.Key, form.Message.Key, form.MostPercent.Key}, field.Key)
	return !unused || p.control(field).isSet()
}

// problemsAt returns a slot's problems; for "", those that have no slot.
func (p *EditorPage) problemsAt(key string) rules.Problems {
	if key != "" {
		return p.card().Problems.At(key)
	}
	slots := p.slots()
	return located(slices.DeleteFunc(slices.Clone(p.card().Problems), func(problem rules.Problem) bool {
		return slices.Contains(slots, problem.Field)
	}))
}

// verdict sums up a card for its heading.
func (c Card) verdict() (look, bool) {
	switch {
	case len(c.Problems.Blocking()) > 0:
		return look{"Needs a fix", "circle-x", "bad"}, true
	case !c.Outcome.Complete():
		return look{"Unfinished", "circle-dashed", ""}, c.Function != ""
	case len(c.Checks) == 0:
		return look{}, false
	}
	worst := c.Checks[0]
	for _, result := range c.Checks {
		if result.Status == rules.NotEvaluated || result.Status == rules.Failed && worst.Status != rules.NotEvaluated && result.FailedRows >= worst.FailedRows {
			worst = result
		}
	}
	verdict := checkLook(worst)
	if len(c.Checks) == 1 && worst.Status == rules.Failed && worst.FailedRows > 0 {
		verdict.label = number(worst.FailedRows) + " failing"
	}
	return verdict, true
}
