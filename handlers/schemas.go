package handlers

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/schema"
	"dqstudio/rules/schema/ddl"
	"dqstudio/rules/schema/declared"
	"dqstudio/views"
)

func (s *Server) listSchemas(c echo.Context) error {
	ctx, caller := who(c)
	filter := rules.DocumentFilter{Text: c.QueryParam("q"), Status: rules.Status(c.QueryParam("status")), Paging: paging(c)}
	page, err := s.Reviews.List(ctx, caller, rules.KindSchema, filter)
	if err != nil {
		return err
	}
	return s.render(c, views.Schemas(views.SchemasPage{Page: page, Query: c.QueryParams(), Read: s.Schemas.Read}))
}

// dictionaryLength is how many tables a page of the dictionary has, each with all its columns.
const dictionaryLength = 20

func (s *Server) showSchemaDictionary(c echo.Context) error {
	ctx, caller := who(c)
	page, err := s.Schemas.Dictionary(ctx, caller, studio.DictionaryFilter{
		Text: c.QueryParam("q"), Personal: c.QueryParam("personal") == "true", Paging: rules.Paging{Limit: dictionaryLength, Cursor: c.QueryParam("cursor")},
	})
	if err != nil {
		return err
	}
	return s.render(c, views.SchemaDictionary(page, c.QueryParams()))
}

func (s *Server) exportSchemaDictionary(c echo.Context) error {
	dialect, err := s.Schemas.Dialect(c.QueryParam("dialect"), schema.Table{})
	if err != nil {
		return err
	}
	modules, err := s.Schemas.Modules(who(c))
	file := download{ContentType: "text/markdown; charset=utf-8", Disposition: attachment("dictionary." + dialect.Name + ".md"), Body: []byte(declared.Markdown(dialect, modules))}
	return file.send(c, err)
}

func (s *Server) showSchema(c echo.Context) error {
	review, err := s.reviewPage(c, rules.KindSchema)
	if err != nil {
		return err
	}
	page := views.SchemaPage{ReviewPage: review}
	page.Shown = s.Schemas.Read(page.Version())
	switch ctx, caller := who(c); page.Tab() {
	case views.ColumnsTab:
		page.Entry, err = s.Schemas.Entry(ctx, caller, review.Document, page.Version())
	case views.SQLTab:
		page.SQL, err = s.schemaSQL(c, page.Shown)
	}
	if err != nil {
		return err
	}
	return s.render(c, views.Schema(page))
}

// schemaSQL prints a table's statements as the request's fields ask.
func (s *Server) schemaSQL(c echo.Context, t schema.Table) (shown views.SchemaSQL, err error) {
	shown.Table, shown.Typed = t, views.SQLFields(c.Request().Form)
	if shown.Dialect, err = s.Schemas.Dialect(c.FormValue("dialect"), t); err != nil {
		return shown, err
	}
	options, err := sqlOptions(c, t)
	options.Schema = declared.SchemaIn(shown.Dialect, t)
	if err == nil {
		shown.Statements, err = declared.Statements(shown.Dialect, t, options)
	}
	shown.Refusal, err = aboutData(err)
	return shown, err
}

// assignment matches "column = value" up to a semicolon that is not in quotes.
var assignment = regexp.MustCompile(`(?:'[^']*'?|[^;'])+`)

func sqlOptions(c echo.Context, t schema.Table) (ddl.Options, error) {
	field := func(name string) string { return strings.TrimSpace(c.FormValue(name)) }
	options := ddl.Options{
		Suffix: field("suffix"), Condition: field("condition"), From: field("source"), Query: field("query"), Location: field("location"), IAMRole: field("iam_role"),
		PrimaryKey: commaList(field("primary_key")), Columns: commaList(field("only")), IgnoredPartitions: commaList(field("ignored")),
		Partitions: map[string]string{}, Set: map[string]string{},
	}
	for _, partition := range t.Partitions() {
		if value := field(views.PartitionFieldPrefix + partition.Name); value != "" {
			options.Partitions[partition.Name] = value
		}
	}
	for _, typed := range assignment.FindAllString(field("set"), -1) {
		name, value, _ := strings.Cut(typed, "=")
		options.Set[strings.TrimSpace(name)] = strings.TrimSpace(value)
		if strings.TrimSpace(value) == "" {
			return options, rules.Errorf(rules.ErrInvalid, "Write the values to set as column = value, with semicolons between.")
		}
	}
	return options, nil
}

func (s *Server) exportSchema(c echo.Context) error {
	version, err := s.versionInPath(c, rules.KindSchema)
	file := download{ContentType: "application/yaml", Disposition: attachment(version.Title + ".yaml"), Body: []byte(version.Body)}
	return file.send(c, err)
}

// showAlteration goes from the version that the field "from" names or, without one, from the live table.
func (s *Server) showAlteration(c echo.Context) error {
	ctx, caller := who(c)
	to, err := s.versionInPath(c, rules.KindSchema)
	if err != nil {
		return err
	}
	after := s.Schemas.Read(to)
	dialect, err := s.Schemas.Dialect(c.QueryParam("dialect"), after)
	if err != nil {
		return err
	}
	var before schema.Table
	if number := numberValue(c, "from"); number == 0 {
		before, err = s.Schemas.AsLive(ctx, caller, after)
	} else {
		var from rules.Version
		_, from, err = s.Reviews.Version(ctx, caller, rules.KindSchema, c.Param("id"), number)
		before = s.Schemas.Read(from)
	}
	shown := views.Alteration{Dialect: dialect}
	if err == nil {
		shown.Steps, err = dialect.Alter(before, after, declared.SchemaIn(dialect, after))
	}
	if shown.Trouble, err = aboutData(err); err != nil {
		return err
	}
	return s.render(c, views.AlterationPart(shown))
}

func (s *Server) showOffer(c echo.Context) error {
	ctx, caller := who(c)
	d, err := s.documentInPath(c, rules.KindSchema)
	if err != nil {
		return err
	}
	offer, err := s.Schemas.Offer(ctx, caller, d)
	if trouble, fault := aboutData(err); fault == nil && c.QueryParam("brief") == "true" {
		if trouble != "" {
			return c.NoContent(http.StatusNoContent) // its own tab says what is wrong
		}
		return s.render(c, views.SchemaOfferNotice(d, offer))
	}
	return s.renderPart(c, views.SchemaOffer(d, offer), err)
}

func (s *Server) adoptOffer(c echo.Context) error {
	ctx, caller := who(c)
	d, err := s.documentInPath(c, rules.KindSchema)
	if err != nil {
		return err
	} else if len(values(c, "rule")) == 0 {
		return rules.Errorf(rules.ErrInvalid, "Tick at least one rule.")
	}
	saved, err := s.Schemas.Adopt(ctx, caller, d, values(c, "rule"), submission(c))
	if err != nil {
		return err
	}
	return s.done(c, views.WithQuery(views.DocumentURL(d), "tab", views.RulesTab), views.Counted(len(saved), "rule")+savedOrSubmitted(c))
}

func (s *Server) showTableSchema(c echo.Context) error {
	head, err := s.tableHead(c)
	if err != nil {
		return err
	}
	ctx, caller := who(c)
	var entry declared.Entry
	d, err := s.Schemas.Of(ctx, caller, head.Summary.Name)
	if err == nil && d.ID != "" {
		entry, err = s.Schemas.Entry(ctx, caller, d, d.InForceOrCurrent())
	}
	if err != nil {
		return err
	}
	return s.render(c, views.TableSchema(head, entry))
}
