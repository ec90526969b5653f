package handlers

import (
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/form"
	"dqstudio/views"
)

func (s *Server) showEditor(c echo.Context) error {
	if ctx, caller := who(c); len(c.QueryParams()) == 0 {
		return s.render(c, views.EditorStart(s.Tables.Choices(ctx, caller, rules.MayAuthor)))
	} else if id := c.QueryParam("suggestions"); id != "" {
		return s.editCandidates(c, id)
	}
	name, stored, err := s.rulesToEdit(c)
	if err != nil {
		return err
	}
	e, err := s.newEditor(c, name)
	if err != nil {
		return err
	}
	for _, rule := range stored {
		e.Cards = append(e.Cards, e.stored(rule))
	}
	if len(stored) == 1 {
		if e.Feedback, err = e.feedback(stored[0].ID); err != nil {
			return err
		}
	} else {
		// Several rules start folded, as a list, above a blank one.
		e.Cards, e.Open = append(e.Cards, e.blank(c.QueryParam("column"))), len(e.Cards)
	}
	return s.renderEditor(c, e)
}

func (s *Server) renderEditor(c echo.Context, e *editor) error {
	if err := e.inspect(); err != nil {
		return err
	}
	if err := s.dress(c, e); err != nil {
		return err
	}
	return s.render(c, views.Editor(&e.EditorPage))
}

func (s *Server) rulesToEdit(c echo.Context) (rules.TableName, []rules.RuleSummary, error) {
	if ids := values(c, "rule"); len(ids) > 0 {
		stored, err := s.editable(c, ids)
		if err != nil {
			return rules.TableName{}, nil, err
		}
		return stored[0].Current.Table, stored, nil
	}
	name, err := tableOfEditor(c)
	if err != nil || c.QueryParam("all") != "true" {
		return name, nil, err
	}
	ctx, caller := who(c)
	list, err := s.Rules.List(ctx, caller, rules.DocumentFilter{Table: name, Paging: rules.Paging{Limit: mostCards}})
	return name, slices.DeleteFunc(list.Items, func(rule rules.RuleSummary) bool { return !rule.Current.Table.Is(name) }), err
}

// editable returns rules that can be open in the editor together.
func (s *Server) editable(c echo.Context, ids []string) ([]rules.RuleSummary, error) {
	if len(ids) > mostCards {
		return nil, rules.Errorf(rules.ErrInvalid, "The editor opens at most %d rules at once.", mostCards)
	}
	ctx, caller := who(c)
	stored, err := s.Rules.ByID(ctx, caller, ids)
	if slices.ContainsFunc(stored, func(rule rules.RuleSummary) bool { return !rule.Current.Table.Is(stored[0].Current.Table) }) {
		return nil, rules.Errorf(rules.ErrInvalid, "Only rules of the same table can be edited together.")
	}
	return stored, err
}

// dress adds what the open card's controls suggest.
func (s *Server) dress(c echo.Context, e *editor) (err error) {
	if e.Known, e.Labels, err = s.ownersAndLabels(c); err != nil {
		return err
	}
	return e.offer()
}

// commandEditor carries out a button, or just takes in a picker's change, and redraws the cards.
func (s *Server) commandEditor(c echo.Context) error {
	e, err := s.editorInForm(c)
	if err != nil {
		return err
	}
	switch command := c.FormValue("do"); views.EditorCommand(command) {
	case views.SaveDrafts, views.SaveAndSubmit:
		submit := views.EditorCommand(command) == views.SaveAndSubmit
		saved, err := e.save(studio.Submission{Submit: submit, Comment: c.FormValue("comment")})
		if err != nil {
			return err
		} else if e.Refusal == "" {
			return s.leaveEditor(c, e.Name, saved, submit)
		}
	default:
		if err := e.do(command); err != nil {
			return err
		}
		if err := e.inspect(); err != nil {
			return err
		}
	}
	if err := s.dress(c, e); err != nil {
		return err
	}
	c.Response().Header().Set("HX-Trigger", "drawn")
	return s.render(c, views.Drafts(&e.EditorPage))
}

func (s *Server) leaveEditor(c echo.Context, table rules.TableName, saved []string, submitted bool) error {
	url, message := views.TableURL(table), views.Counted(len(saved), "draft")+" saved."
	if len(saved) == 1 {
		url = views.RuleURL(saved[0])
	}
	if submitted {
		message = views.Counted(len(saved), "rule") + " submitted for review."
	}
	return s.done(c, url, message)
}

func (e *editor) do(command string) error {
	words := append(strings.Fields(command), "", "", "")
	index, _ := strconv.Atoi(words[1])
	index = min(max(index, 0), len(e.Cards)-1)
	switch verb := views.EditorCommand(words[0]); verb {
	case views.AddCard:
		if len(e.Cards) > mostCards {
			return rules.Errorf(rules.ErrInvalid, "The editor holds at most %d rules. Save these first.", mostCards)
		}
		e.Cards, e.Open = append(e.Cards, e.blank("")), len(e.Cards)
	case views.OpenCard:
		e.Open = index
	case views.CloseCard:
		if len(e.Cards) > 1 {
			if e.Cards = slices.Delete(e.Cards, index, index+1); index < e.Open || e.Open == len(e.Cards) {
				e.Open--
			}
		}
	case views.KeepMine, views.TakeTheirs:
		shown, _ := strconv.Atoi(words[2])
		return e.catchUp(&e.Cards[index], shown, verb == views.KeepMine)
	default:
		card := &e.Cards[e.Open]
		e.Refusal = card.Do(form.Command(command), e.pickers(card.Reference()))
	}
	return nil
}

// catchUp moves a card on to another person's version: the one that was shown, or else the newest.
func (e *editor) catchUp(card *views.Card, shown int, keepMine bool) error {
	review, err := e.Reviews.Review(e.ctx, e.caller, card.ID, studio.Span{To: shown})
	if err != nil {
		return err
	}
	if keepMine {
		card.Seen, card.Original = review.After.Number, review.After.Body
	} else {
		*card = e.stored(e.Rules.Summarize(review.Document))
	}
	return nil
}
