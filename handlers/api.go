package handlers

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"
	"github.com/labstack/echo/v4"

	"dqstudio/rules"
	"dqstudio/rules/dqx"
	"dqstudio/rules/lists"
)

const apiPrefix = "/api/v1"

func init() {
	// huma's own refusals take the same shape and statuses as ours.
	huma.NewError = func(status int, message string, causes ...error) huma.StatusError {
		if status == http.StatusBadRequest {
			status = http.StatusUnprocessableEntity
		}
		problem := newProblem(status, message)
		for _, cause := range causes {
			if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
				_, field, _ := strings.Cut(detail.Location, ".")
				problem.Errors = append(problem.Errors, rules.Problem{Field: field, Message: detail.Message})
			}
		}
		if len(problem.Errors) > 0 {
			problem.Detail = rules.Problems(problem.Errors).Err().Error()
		}
		return problem
	}
}

// api adds the routes under /api/v1, and describes them.
type api struct {
	*Server
	huma huma.API
}

func (s *Server) addAPI() {
	config := huma.DefaultConfig("DQ Studio", "1")
	config.Info.Description = "Write, review, try and export data-quality rules."
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", "", nil
	config.Formats = map[string]huma.Format{
		"application/json": huma.DefaultJSONFormat, "json": huma.DefaultJSONFormat,
		"application/x-www-form-urlencoded": huma.DefaultJSONFormat, // what curl -d calls any body
	}
	config.Servers = []*huma.Server{{URL: apiPrefix}}
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	config.Security = []map[string][]string{{"token": {}}}
	a := api{s, humaecho.NewV4WithGroup(s.echo, s.echo.Group(apiPrefix), config)}
	a.addTables()
	a.addRules()
	a.addRuns()
	a.addQuarantine()
	a.addSchedules()
	a.addInsights()
	a.addIncidents()
	a.addAlerts()
	a.addProfiles()
	a.addCandidates()
	a.addLibrary()
	a.addContracts()
	a.addPipelines()
	a.addSchemas()
	a.addRoles()
	a.addExports()
	a.addDescription()
}

// endpoint is a route of the API.
type endpoint struct {
	// route is "METHOD /path".
	route       string
	need        rules.Permission
	id, summary string
}

// answer is a JSON response.
type answer[T any] struct{ Body T }

// ByID names a resource in the path.
type ByID struct {
	ID string `path:"id"`
}

// download is a response that is a file.
type download struct {
	ContentType string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Notice      string `header:"DQ-Notice" doc:"What DQX will do differently, if anything."`
	Body        []byte
}

// List is a page of results.
type List[T any] struct {
	Items      []T     `json:"items" nullable:"false"`
	NextCursor *string `json:"next_cursor" doc:"Pass it as cursor for the next page. Null on the last."`
}

// Paging is the query of a paged list.
type Paging struct {
	Limit  int    `query:"limit" minimum:"1" default:"100" doc:"At most 1000 are returned."`
	Cursor string `query:"cursor"`
}

func (p Paging) parse() rules.Paging {
	return rules.Paging{Limit: min(p.Limit, 1000), Cursor: p.Cursor}
}

// OptionalPaging is the query of a list that is whole unless a limit is given.
type OptionalPaging struct {
	Limit  int    `query:"limit" minimum:"1" doc:"At most 1000. Without it, all are returned."`
	Cursor string `query:"cursor"`
}

func (p OptionalPaging) parse() rules.Paging { return Paging(p).parse() }

func listOf[From, To any](page rules.Page[From], convert func(From) To) *answer[List[To]] {
	list := List[To]{Items: lists.Map(page.Items, convert)}
	if page.Next != "" {
		list.NextCursor = &page.Next
	}
	return &answer[List[To]]{list}
}

// wholeList is a list that has one page.
func wholeList[From, To any](items []From, convert func(From) To) *answer[List[To]] {
	return listOf(rules.Page[From]{Items: items}, convert)
}

func serve[In, Out any](a api, e endpoint, handle func(context.Context, rules.Caller, *In) (*Out, error)) {
	serveAs(a, http.StatusOK, e, handle)
}

// serveAs adds a route that answers with a status of its own.
func serveAs[In, Out any](a api, status int, e endpoint, handle func(context.Context, rules.Caller, *In) (*Out, error)) {
	method, path, _ := strings.Cut(e.route, " ")
	a.needs[method+" "+apiPrefix+strings.NewReplacer("{", ":", "}", "").Replace(path)] = e.need
	huma.Register(a.huma, huma.Operation{
		Method: method, Path: path, OperationID: e.id, Summary: e.summary, DefaultStatus: status,
		Description:  "Needs a role that may " + string(e.need) + ".",
		MaxBodyBytes: dqx.MaxFileBytes, BodyReadTimeout: time.Minute,
	}, func(ctx context.Context, input *In) (*Out, error) {
		output, err := handle(ctx, callerOf(ctx), input)
		if err != nil {
			return nil, a.problemOf(ctx, err)
		}
		return output, nil
	})
}

func (a api) addDescription() {
	const path = apiPrefix + "/openapi.json"
	a.needs["GET "+path] = anyone
	described := sync.OnceValues(func() ([]byte, error) { return a.huma.OpenAPI().MarshalJSON() })
	a.echo.GET(path, func(c echo.Context) error {
		description, err := described()
		if err != nil {
			return err
		}
		return c.JSONBlob(http.StatusOK, description)
	})
}
