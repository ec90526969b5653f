package handlers

import (
	"cmp"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/views"
)

// RuleFilter is how the catalogue, its export and the API narrow the rules.
type RuleFilter struct {
	Table  string `query:"table" doc:"A table's name, or __sql_check__/NAME."`
	Text   string `query:"q" doc:"Words in the rule's name, sentence, columns or description."`
	Domain string `query:"domain"`
	Owner  string `query:"owner" doc:"The rule's owner, else its table's."`
	Label  string `query:"label" doc:"key, or key=value."`
	Source string `query:"source" enum:"ui,sql,import,api,profiler,description,library"`
	Cross  bool   `query:"cross" doc:"Only cross-table rules."`
}

func (f RuleFilter) parse() (rules.DocumentFilter, error) {
	table, err := optionalTable("table", f.Table)
	return rules.DocumentFilter{
		Table: table, Text: f.Text, Source: rules.Source(f.Source), CrossTable: f.Cross,
		Domain: strings.TrimSpace(f.Domain), Owner: strings.TrimSpace(f.Owner), Label: strings.TrimSpace(f.Label),
	}, err
}

func ruleFilterInQuery(c echo.Context) (rules.DocumentFilter, error) {
	var given RuleFilter
	if err := (&echo.DefaultBinder{}).BindQueryParams(c, &given); err != nil {
		return rules.DocumentFilter{}, rules.Errorf(rules.ErrInvalid, "The filters in the address cannot be read.")
	}
	given.Table = strings.TrimRight(given.Table, ". ") // it may be half typed
	return given.parse()
}

func (s *Server) listRules(c echo.Context) error {
	filter, err := ruleFilterInQuery(c)
	if err != nil {
		return err
	}
	filter.Status, filter.Paging = rules.Status(c.QueryParam("status")), paging(c)
	ctx, caller := who(c)
	page := views.RulesPage{Query: c.QueryParams(), Tables: s.Tables.Choices(ctx, caller, rules.MayView)}
	if page.Page, err = s.Rules.List(ctx, caller, filter); err != nil {
		return err
	}
	s.Rules.Flag(ctx, page.Items)
	if page.Known, page.Labels, err = s.suggestions(c); err != nil {
		return err
	}
	return s.render(c, views.Rules(page))
}

// suggestions returns what forms offer for an owner, a domain or a label.
func (s *Server) suggestions(c echo.Context) ([]rules.Ownership, []rules.LabelDefinition, error) {
	ctx, caller := who(c)
	ctx = studio.Recent(ctx)
	known, err := s.Tables.Ownerships(ctx, caller)
	if err != nil {
		return nil, nil, err
	}
	settings, err := s.Settings.Get(ctx)
	return known, settings.Labels, err
}

func (s *Server) exportRules(c echo.Context) error {
	filter, err := ruleFilterInQuery(c)
	if err != nil {
		return err
	}
	ctx, caller := who(c)
	export, err := s.Rules.Export(ctx, caller, filter, studio.ExportFormat(cmp.Or(c.QueryParam("format"), "yaml")))
	if err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderContentDisposition, attachment(export.Filename))
	return c.Blob(http.StatusOK, export.ContentType, export.Content)
}

func attachment(filename string) string {
	return mime.FormatMediaType("attachment", map[string]string{"filename": filename})
}

func (s *Server) showQueue(c echo.Context) (err error) {
	ctx, caller := who(c)
	offered := []studio.Queue{studio.QueuePending}
	if caller.CanSomewhere(rules.MayAuthor) {
		offered = append(offered, studio.QueueReturned, studio.QueueDiscussed, studio.QueueDrafts)
	}
	if caller.CanSomewhere(rules.MayApprove) {
		offered = slices.Insert(offered, 0, studio.QueueToReview)
	}
	page := views.ReviewsPage{Query: c.QueryParams(), Queue: c.QueryParam("queue"), Lengths: map[string]int{}}
	for _, queue := range offered {
		if s.Settings.SlowStore() {
			// Each count would be a statement, so the tabs go without.
			page.Lengths[string(queue)] = 0
			continue
		}
		if page.Lengths[string(queue)], err = s.Rules.QueueLength(ctx, caller, queue); err != nil {
			return err
		}
	}
	if page.Queue == "" {
		// Open on what the sidebar counted.
		page.Queue = string(offered[0])
		if page.Lengths[string(studio.QueueToReview)] == 0 && page.Lengths[string(studio.QueueReturned)] > 0 {
			page.Queue = string(studio.QueueReturned)
		}
	}
	if page.Page, err = s.Rules.Queue(ctx, caller, studio.Queue(page.Queue), rules.Paging{Limit: mostCards, Cursor: c.QueryParam("cursor")}); err != nil {
		return err
	}
	s.Rules.Flag(ctx, page.Items)
	return s.render(c, views.Reviews(page))
}

func (s *Server) actOnRules(c echo.Context) error {
	ticked, err := targets(c)
	if err != nil {
		return err
	}
	action := rules.Action(c.FormValue("action"))
	if action == "edit" {
		return s.editTogether(c, ticked)
	}
	ctx, caller := who(c)
	attempts, err := s.Reviews.Act(ctx, caller, action, ticked, c.FormValue("comment"))
	if err != nil {
		return err
	}
	return s.reportBatch(c, "", attempts, action.Done())
}

func (s *Server) editTogether(c echo.Context, ticked []studio.Target) error {
	ids := studio.IDs(ticked)
	if _, err := s.editable(c, ids); err != nil {
		return err
	}
	return s.done(c, views.EditURL(ids...), "")
}

// reportBatch says how a change to several rules went. If none was changed, the page stays as it is.
func (s *Server) reportBatch(c echo.Context, url string, attempts []studio.Attempt, done string) error {
	var stored int
	var firstErr error
	var noun string
	for _, attempt := range attempts {
		if firstErr = cmp.Or(firstErr, attempt.Err); !attempt.Stored {
			continue
		}
		if stored++; stored == 1 {
			noun = string(attempt.Kind)
		} else if noun != string(attempt.Kind) {
			noun = "change"
		}
	}
	message := fmt.Sprintf("%s %s.", views.Counted(stored, noun), done)
	if stored == 0 {
		return firstErr
	} else if firstErr != nil {
		message = fmt.Sprintf("%s%s %d could not be. %v", troubleMark, message, len(attempts)-stored, firstErr)
	}
	return s.done(c, url, message)
}

// otherHits searches every kind of document but rules.
func (s *Server) otherHits(c echo.Context, text string) (hits []views.DocumentHits, err error) {
	ctx, caller := who(c)
	for _, kind := range s.Reviews.OtherKinds() {
		page, err := s.Reviews.List(ctx, caller, kind, rules.DocumentFilter{Text: text, Paging: aFew})
		if err != nil {
			return nil, err
		} else if len(page.Items) > 0 {
			hits = append(hits, views.DocumentHits{Kind: kind, Page: page})
		}
	}
	return hits, nil
}
