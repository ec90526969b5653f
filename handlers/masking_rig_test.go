//go:build cgo

package handlers_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"dqstudio/handlers"
	"dqstudio/internal/alert"
	"dqstudio/internal/alert/alerttest"
	"dqstudio/internal/assist"
	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/form"
	"dqstudio/views"
)

// The markers are in the personal columns of crm.members, and nowhere else. Digits that could turn
// up in an id or a time would make the test fail by chance, so there are nine.
const (
	markedText   = "qzxmark"
	markedNumber = "918273645"
)

const members = "local.crm.members"

func membersFile() string {
	lines := []string{"id,Nick,pay,team"}
	for i := range 60 {
		lines = append(lines, fmt.Sprintf("%d,%s-%c,%s%d,%s", i, markedText, 'a'+i%3, markedNumber, i%4, []string{"red", "blue"}[i%2]))
	}
	return strings.Join(append(lines, "60,"+markedText+",1,red,one cell too many", "61,,"+markedNumber+"0,green\n"), "\n")
}

const membersContract = `contract:
  id: members
  version: "1.0.0"
  table: crm.members
  columns:
    - {name: nick, pii: true, allowed_values: [x]}
    - {name: pay, classification: confidential, max: 5}
    - {name: team}
  rules:
    - {name: last nick, sql: 'SELECT max("Nick") FROM crm.members', assert: result == 'x'}
    - {name: whole row, sql: SELECT max(CAST(m AS VARCHAR)) FROM crm.members m, assert: result == 'x'}
    - {name: small pay, sql: SELECT sum(CAST(pay AS TINYINT)) FROM crm.members}
    - {name: no nick, sql: SELECT count(*) FROM crm.members WHERE nick IS NULL}
`

const membersSchema = `table: members
schema: crm
columns:
  - {name: id, type: bigint}
  - {name: nick, type: varchar, pii: NAME}
pii:
  NAME: {drop_on: insert}
`

// leakyRules holds, by its table, a rule for each way in which a personal value can get into a result.
var leakyRules = map[string][]string{
	members: {
		`{"check": {"function": "is_in_list", "arguments": {"column": "nick", "allowed": ["'x'"]}}}`,
		`{"check": {"function": "is_not_greater_than", "arguments": {"column": "pay", "limit": 5}}}`,
		`{"check": {"function": "is_unique", "arguments": {"columns": ["nick"]}}}`,
		`{"check": {"function": "sql_expression", "arguments": {"expression": "lower(NICK) = team"}}}`,
		`{"check": {"function": "sql_expression", "arguments": {"expression": "cast(pay AS tinyint) > 0"}}}`,
		`{"check": {"function": "is_aggr_not_greater_than", "arguments": {"column": "pay", "aggr_type": "max", "limit": 5}}}`,
		`{"message_expr": "concat('ask ', nick)", "check": {"function": "is_not_greater_than", "arguments": {"column": "id", "limit": 5}}}`,
		`{"check": {"function": "is_in_list", "arguments": {"column": "team", "allowed": ["'red'", "'blue'"]}}}`,
	},
	"local.crm.visits": {
		`{"message_expr": "(SELECT max(nick) FROM crm.members)", "check": {"function": "is_not_greater_than", "arguments": {"column": "id", "limit": 0}}}`,
		`{"check": {"function": "compare_datasets", "arguments": {"columns": ["who"], "ref_columns": ["nick"], "ref_table": "crm.members", "check_missing_records": true}}}`,
		`{"check": {"function": "is_in_list", "arguments": {"column": "who", "allowed": ["'x'"]}}}`,
	},
	"__sql_check__/renamed": {
		`{"check": {"function": "sql_query", "arguments": {"query": "WITH m AS (SELECT team, nick AS a, pay + 0 AS b FROM crm.members) SELECT team, lower(a) AS c, m.b FROM m JOIN crm.visits v ON v.id = 1"}}}`,
	},
	"__sql_check__/twice": {
		`{"check": {"function": "sql_query", "arguments": {"query": "SELECT * FROM crm.members a JOIN crm.members b ON a.id = b.id"}}}`,
	},
}

// transcript collects what is written from any goroutine.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(p)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}

// maskRig is a watchRig with a model, which keeps its prompts and the log.
type maskRig struct {
	watchRig
	prompts, log *transcript
}

func newMaskRig(t *testing.T) maskRig {
	r, receiver := maskRig{prompts: &transcript{}, log: &transcript{}}, alerttest.New(t)
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		_, _ = io.Copy(r.prompts, request.Body)
		fmt.Fprintf(w, `{"choices": [{"message": {"content": %q}}]}`, `{"rules": [`+leakyRules[members][4]+`]}`)
	}))
	t.Cleanup(model.Close)
	r.watchRig = watchRig{newRigWith(t, t.TempDir(), handlers.Config{}, func(config *studio.Config) {
		config.Alerts = alert.Config{Site: "https://dq.example.com", Getenv: receiver.Getenv}
		config.Model = must(assist.New(assist.Config{URL: model.URL}))
	}), receiver}
	r.writeTable("crm/members.csv", membersFile())
	r.writeTable("crm/visits.csv", "id,who\n1,x\n")
	return r
}

// keepLog sends all that is logged to the rig until the test ends.
func (r maskRig) keepLog() {
	before, writer, flags := slog.Default(), log.Writer(), log.Flags()
	slog.SetDefault(slog.New(slog.NewTextHandler(r.log, &slog.HandlerOptions{Level: slog.LevelDebug})))
	r.Cleanup(func() {
		slog.SetDefault(before)
		log.SetOutput(writer)
		log.SetFlags(flags)
	})
}

func (r maskRig) grantUnmasking(group, scope string) string {
	return decode[handlers.MappingResource](r.api(admin, "POST /role-mappings", `{"role": "unmasker", "group": "`+group+`", "scope": "`+scope+`"}`)).ID
}

func (r maskRig) preview(as, table, rule string) reply {
	draft := form.Draft{Form: form.Form{AsYAML: true, Inputs: map[string]form.Input{}}}
	name, cross := strings.CutPrefix(table, rules.CrossTableCatalog+"/")
	return r.page(as, "POST /editor/preview", "table", table, "cross", fmt.Sprint(cross), views.CrossTableNameKey, name, "draft", draft.Encode(), "yaml", rule)
}

// work starts a dry run or a task through the API, waits for it, and returns its id.
func (r maskRig) work(as, route, body string) string {
	r.Helper()
	id := decode[struct{ ID string }](r.api(as, route, body)).ID
	return r.finished(as, r.api(as, "GET /runs/"+id, "")).ID
}

// settled waits until no run is under way, and sends what follows.
func (r maskRig) settled() {
	for len(r.runs("status=running")) > 0 {
		time.Sleep(20 * time.Millisecond)
	}
	r.tick(time.Now())
}

// marked reports whether an answer holds a marker, even inside a workbook.
func (r reply) marked() bool {
	text := r.Body.String()
	if book, err := zip.NewReader(bytes.NewReader(r.Body.Bytes()), int64(r.Body.Len())); err == nil {
		for _, part := range book.File {
			text += string(must(io.ReadAll(must(part.Open()))))
		}
	}
	return hasMarker(text)
}

func hasMarker(text string) bool {
	return strings.Contains(strings.ToLower(text), markedText) || strings.Contains(strings.ReplaceAll(text, ",", ""), markedNumber)
}

var runInPage = regexp.MustCompile(`(?:/runs|-trials|-drafts)/([0-9a-f]{16})`)

// taskOf waits for the task that a page has started, and returns its id.
func (r maskRig) taskOf(started reply) string {
	r.Helper()
	found := runInPage.FindStringSubmatch(started.Header().Get("Location") + started.Body.String())
	if found == nil {
		r.Fatalf("%s started nothing: %.600s", started.request, started.Body)
	}
	return r.finished(admin, r.api(admin, "GET /runs/"+found[1], "")).ID
}

func (r maskRig) liveMembersSchema() {
	imported := decode[handlers.SchemaImportResult](r.importSchemas(author, handlers.SchemaImportRequest{Files: oneFile(membersSchema)}))
	path := "/schemas/" + imported.Items[0].Schema.ID
	r.approve(path, "1")
}
