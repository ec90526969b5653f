package handlers

import (
	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/contract/draft"
	"dqstudio/views"
)

// headingsInQuery returns none until the person has confirmed them.
func headingsInQuery(c echo.Context) draft.Headings {
	headings := draft.Headings{}
	for _, meaning := range draft.Meanings {
		if c.QueryParams().Has(string(meaning.Meaning)) {
			headings[meaning.Meaning] = c.QueryParam(string(meaning.Meaning))
		}
	}
	return headings
}

// draftInQuery returns the zero file if the query asks for no draft.
func (s *Server) draftInQuery(c echo.Context) (studio.ContractFile, error) {
	ctx, caller := who(c)
	if id := c.QueryParam("draft"); id != "" {
		return s.Contracts.Draft(ctx, caller, id)
	}
	dictionary, err := optionalTable("dictionary", c.QueryParam("dictionary"))
	if err != nil || dictionary.IsZero() {
		return studio.ContractFile{}, err
	}
	return s.Contracts.FromDictionary(ctx, caller, dictionary, c.QueryParam("name"), headingsInQuery(c))
}

func (s *Server) draftContract(c echo.Context) error {
	name, err := tableInPath(c)
	if err != nil {
		return err
	}
	ctx, caller := who(c)
	run, err := s.Contracts.StartDraft(ctx, caller, name)
	if err != nil {
		return err
	}
	return s.renderRun(c, run)
}

func (s *Server) showDraftedContract(c echo.Context) error {
	ctx, caller := who(c)
	file, err := s.Contracts.Draft(ctx, caller, c.Param("id"))
	return s.renderPart(c, views.DraftedContract(c.Param("id"), file.Text), err)
}

func (s *Server) showDictionary(c echo.Context) (err error) {
	ctx, caller := who(c)
	page := views.DictionaryPage{Tables: s.Tables.Choices(ctx, caller, rules.MayRead), TakesUploads: s.Tables.AcceptsUploads(), Name: c.QueryParam("name")}
	if page.Dictionary, err = optionalTable("dictionary", c.QueryParam("dictionary")); err != nil {
		return err
	}
	if !page.Dictionary.IsZero() {
		page.Rows, err = s.Contracts.Dictionary(ctx, caller, page.Dictionary)
	}
	if page.Trouble, err = aboutData(err); err != nil {
		return err
	}
	if page.Headings = headingsInQuery(c); len(page.Headings) == 0 {
		page.Headings = draft.Guess(page.Rows.Columns)
	}
	page.Draft, err = draft.FromDictionary(page.Name, page.Rows, page.Headings)
	page.Problems = rules.ProblemsOf(err)
	return s.render(c, views.Dictionary(page))
}

// uploadDictionary keeps the file as one of the caller's uploads, so that how it is read can be corrected.
func (s *Server) uploadDictionary(c echo.Context) error {
	file, header, err := c.Request().FormFile("file")
	if err != nil {
		return rules.InvalidField("file", "Choose a file.")
	}
	defer file.Close()
	ctx, caller := who(c)
	name, err := s.Tables.Upload(ctx, caller, header.Filename, file)
	if err != nil {
		return err
	}
	return s.done(c, views.WithQuery(views.DictionaryURL, "dictionary", name.String(), "name", c.QueryParam("name")), "")
}
