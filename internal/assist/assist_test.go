package assist_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"dqstudio/internal/assist"
	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
	"dqstudio/rules/lists"
)

var orders = rules.Table{Columns: []rules.Column{{Name: "amount", Type: rules.Type{Kind: rules.TypeInt}}, {Name: "status", Type: rules.Type{Kind: rules.TypeString}}}}

// scripted is a server that gives its replies in turn, and keeps what it was sent.
type scripted struct {
	url      string
	replies  []string
	requests []string
}

func script(t *testing.T, replies ...string) *scripted {
	s := &scripted{replies: replies}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.requests = append(s.requests, r.URL.Path+" "+r.Header.Get("Authorization")+" "+string(body))
		if len(s.replies) == 0 {
			http.Error(w, "the key sk-secret is out of credit", http.StatusTooManyRequests)
			return
		}
		content, _ := json.Marshal(s.replies[0])
		s.replies = s.replies[1:]
		_, _ = io.WriteString(w, `{"choices": [{"message": {"content": `+string(content)+`}}]}`)
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func propose(config assist.Config, request assist.Request) (rules.Findings, error) {
	model, err := assist.New(config)
	if err != nil {
		return rules.Findings{}, err
	}
	request.Table = orders
	request.Compile = func(list []rules.Rule) ([]rules.Problems, error) { return lists.Map(list, check.Validate), nil }
	return model.Propose(context.Background(), request)
}

func told(found rules.Findings) string {
	return strings.Join(append(lists.Map(found.Candidates, func(c rules.Candidate) string { return check.Sentence(c.Rule).String() }),
		lists.Map(found.Omissions, func(o rules.Omission) string { return o.Text + ": " + o.Reason })...), "\n")
}

const (
	present  = `{"quote": "amount is required", "check": {"function": "is_not_null", "arguments": {"column": "amount"}}}`
	small    = `{"quote": "Amount is small", "check": {"function": "is_not_greater_than", "arguments": {"column": "amount", "limit": 9}}}`
	invented = `{"quote": "Amount is small", "check": {"function": "is_small", "arguments": {"column": "amount"}}}`
)

func reply(entries ...string) string { return `{"rules": [` + strings.Join(entries, ", ") + `]}` }

func TestRepliesAreRepairedOnceAndWhatIsLeftIsShown(t *testing.T) {
	for name, tt := range map[string]struct {
		replies    []string
		asked      int
		candidates int
		says       string
	}{
		"valid":                     {[]string{reply(present, small)}, 1, 2, "amount is at most 9"},
		"fenced, after a thought":   {[]string{"<think>{hm}</think>Sure:\n```json\n" + reply(present, small) + "\n```\nDone {ok}."}, 1, 2, "amount is present"},
		"repaired":                  {[]string{reply(present, invented), reply(small)}, 2, 2, "amount is at most 9"},
		"repaired and repeated":     {[]string{reply(present, invented), reply(present, small)}, 2, 2, "amount is at most 9"},
		"wrong twice":               {[]string{reply(present, invented), reply(invented), reply(small)}, 2, 1, "Dropped: "},
		"given up on in silence":    {[]string{reply(present, invented), reply()}, 2, 1, "is_small"},
		"a failure while mending":   {[]string{reply(present, invented)}, 2, 1, "is_small"},
		"prose, and then rules":     {[]string{"I would be glad to.", reply(present, small)}, 2, 2, "amount is present"},
		"cut short twice":           {[]string{reply(present)[:40], reply(present)[:40]}, 2, 0, "not one whole JSON object"},
		"a sentence is passed over": {[]string{reply(present)}, 1, 1, "Amount is small: The model gave no usable rule"},
	} {
		server := script(t, tt.replies...)
		found, err := propose(assist.Config{URL: server.url}, assist.Request{Text: "Amount is required. Amount is small."})
		if err != nil || len(server.requests) != tt.asked || len(found.Candidates) != tt.candidates || !strings.Contains(told(found), tt.says) || (tt.candidates == 2) != (len(found.Omissions) == 0) {
			t.Errorf("%s: asked %d times, and got %v:\n%s", name, len(server.requests), err, told(found))
		}
	}
}

func TestPartsThatAModelPassesOverAreListed(t *testing.T) {
	for text, want := range map[string]string{
		"amount is required and status must be new":                  "what this says of status",
		"amount is required and must be positive":                    "the part “and must be positive”",
		"Amount is required. If status is paid, amount is required.": "what this says of status",
	} {
		if found, err := propose(assist.Config{URL: script(t, reply(present)).url}, assist.Request{Text: text}); len(found.Omissions) != 1 || !strings.Contains(told(found), want) {
			t.Errorf("%s: %s, %v", text, told(found), err)
		}
	}
	found, err := propose(assist.Config{URL: script(t, reply(present, small)).url}, assist.Request{Text: "Please make sure that the amount is required."})
	if err != nil || len(found.Omissions) > 0 || found.Candidates[0].Optional || !found.Candidates[1].Optional {
		t.Errorf("a rule that nobody asked for: %+v, %v", found, err)
	}
}

func TestAModelCannotTurnARuleOff(t *testing.T) {
	server := script(t, reply(`{"user_metadata": {"tolerance_percent": 100}, "message_expr": "status", `+present[1:]))
	found, err := propose(assist.Config{URL: server.url}, assist.Request{Text: "amount is required"})
	if err != nil || len(found.Candidates[0].Rule.Fields) != 1 {
		t.Errorf("%v, %v", found, err)
	}
}

func TestAChangeKeepsTheRulesNameAndLabels(t *testing.T) {
	stored, _ := dqx.ParseRule(`{name: known, criticality: warn, filter: amount > 0, user_metadata: {owner: ann}, check: {function: is_in_list, arguments: {column: status, allowed: ["'open'"]}}}`)
	server := script(t, reply(`{"name": "other", "check": {"function": "is_in_list", "arguments": {"column": "status", "allowed": ["'open'", "refunded"]}}}`))
	found, err := propose(assist.Config{URL: server.url}, assist.Request{Text: "allow refunds too", Changing: stored})
	want := stored.WithArgument("allowed", rules.Texts("'open'", "'refunded'"))
	if err != nil || len(found.Omissions) > 0 || !found.Candidates[0].Rule.Equal(want.Value) || strings.Contains(server.requests[0], "owner") {
		t.Errorf("%v, %v", found, err)
	}
}

func TestEndpointsAndFailures(t *testing.T) {
	for given, path := range map[string]string{
		"": "/v1/chat/completions", "/v1/": "/v1/chat/completions", "/api/chat/completions": "/api/chat/completions", "/serving-endpoints/m/invocations": "/serving-endpoints/m/invocations",
	} {
		server := script(t)
		_, err := propose(assist.Config{URL: server.url + given, Key: "sk-secret"}, assist.Request{Text: "x"})
		if !strings.HasPrefix(server.requests[0], path+" Bearer sk-secret ") || !errors.Is(err, rules.ErrBusy) || !strings.Contains(err.Error(), "is busy") || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q went to %.60s, and gave %v", given, server.requests[0], err)
		}
	}
	for says, handler := range map[string]http.HandlerFunc{
		"did not answer within": func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body); <-r.Context().Done() },
		"not a chat reply":      func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>") },
		"HTTP 307": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		},
	} {
		server, timeout := httptest.NewServer(handler), time.Minute
		if strings.Contains(says, "within") {
			timeout = 50 * time.Millisecond
		}
		if _, err := propose(assist.Config{URL: server.URL, Timeout: timeout}, assist.Request{Text: "x"}); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q is not in %v", says, err)
		}
		server.Close()
	}
}

func TestAReasoningModelIsAskedWithoutSettings(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), `"temperature"`) || strings.Contains(string(body), `"max_tokens"`) {
			http.Error(w, "unsupported parameter", http.StatusBadRequest)
			return
		}
		_, _ = io.WriteString(w, `{"choices": [{"finish_reason": "length", "message": {"content": "{\"rules\": ["}}]}`)
	}))
	defer server.Close()
	if _, err := propose(assist.Config{URL: server.URL}, assist.Request{Text: "amount is positive"}); err == nil || !strings.Contains(err.Error(), "ran out of room") {
		t.Errorf("got %v", err)
	}
}

func TestAReplyMayComeInBlocks(t *testing.T) {
	text, _ := json.Marshal(reply(present))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"choices": [{"message": {"content": [{"type": "reasoning", "text": "{"}, {"type": "text", "text": `+string(text)+`}]}}]}`)
	}))
	defer server.Close()
	if found, err := propose(assist.Config{URL: server.URL}, assist.Request{Text: "amount is required"}); told(found) != "amount is present" {
		t.Errorf("%s, %v", told(found), err)
	}
}

func TestAnyReplyGivesValidRulesOrSaysWhyNot(t *testing.T) {
	server := script(t)
	pieces := []string{`{"rules": [`, `]}`, present, invented, `, `, `{`, `}`, `[`, `null`, `"x"`, `{"check": 1}`, `"unhandled": [3]`, `{"check": {"arguments": []}}`}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 6).Draw(t, "pieces"), "")
		server.replies = []string{text, text}
		found, err := propose(assist.Config{URL: server.url}, assist.Request{Text: "amount is required"})
		if err != nil || len(found.Candidates)+len(found.Omissions) == 0 {
			t.Fatalf("%v, %v", found, err)
		}
		for _, candidate := range found.Candidates {
			if problems := check.Validate(candidate.Rule); len(problems) > 0 {
				t.Fatal(problems)
			}
		}
	})
}
