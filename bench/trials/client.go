//go:build linux

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// client is one person's way to the studio.
type client struct {
	*server
	http  *http.Client
	token string
}

// reply has an err if no whole answer came.
type reply struct {
	route  string
	status int
	header http.Header
	body   string
	took   time.Duration
	err    error
}

// send makes a request given as "METHOD /path". Headers are pairs of name and value.
func (c client) send(ctx context.Context, route string, body io.Reader, headers ...string) (r reply) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(ctx, method, c.site+path, body)
	if err != nil {
		return reply{route: route, err: err}
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	began := time.Now()
	response, err := c.http.Do(request)
	if err != nil {
		return reply{route: route, err: err}
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	return reply{route, response.StatusCode, response.Header, string(content), time.Since(began), err}
}

func (c client) get(path string) reply { return c.send(c.ctx, "GET "+path, nil) }

// post sends a form as the page's htmx does.
func (c client) post(path string, form url.Values) reply { return c.postWithin(c.ctx, path, form) }

func (c client) postWithin(ctx context.Context, path string, form url.Values) reply {
	return c.send(ctx, "POST "+path, strings.NewReader(form.Encode()), "Content-Type", "application/x-www-form-urlencoded", "HX-Request", "true")
}

// api calls a route under /api/v1. The body is a format for its arguments.
func (c client) api(route, body string, args ...any) reply {
	return c.send(c.ctx, strings.Replace(route, " ", " /api/v1", 1), strings.NewReader(fmt.Sprintf(body, args...)), "Content-Type", "application/json")
}

func (c client) upload(name string, content io.Reader) reply {
	const boundary = "trial-boundary"
	head := "--" + boundary + "\r\nContent-Disposition: form-data; name=\"file\"; filename=\"" + name + "\"\r\n\r\n"
	body := io.MultiReader(strings.NewReader(head), content, strings.NewReader("\r\n--"+boundary+"--\r\n"))
	return c.send(c.ctx, "POST /uploads", body, "Content-Type", "multipart/form-data; boundary="+boundary, "HX-Request", "true")
}

// fine also sees through the 200 with which a page's form is refused.
func (r reply) fine() bool {
	return r.err == nil && r.status < http.StatusMultipleChoices && !strings.Contains(r.header.Get("Content-Type"), "problem+json")
}

// asksToWait reports whether a refusal has a status, a time to come back, and some words.
func (r reply) asksToWait(status int, words string) bool {
	return r.status == status && r.header.Get("Retry-After") != "" && strings.Contains(r.body, words)
}

func (r reply) String() string {
	if r.err != nil {
		return fmt.Sprintf("%s: %v", r.route, r.err)
	}
	return fmt.Sprintf("%s gave %d: %.300s", r.route, r.status, r.detail())
}

// detail is the words of a refusal, or else the whole body.
func (r reply) detail() string {
	var problem struct{ Detail string }
	if json.Unmarshal([]byte(r.body), &problem) != nil || problem.Detail == "" {
		return r.body
	}
	return problem.Detail
}

// need stops the trial unless a request succeeded.
func (t *trial) need(r reply) reply {
	if !r.fine() {
		t.stop("%s", r)
	}
	return r
}

// resource has the fields that the trials read, of anything that the API sends.
type resource struct {
	ID, Status, State, Error, To string
	Version, Attempts            int
	Progress                     float64
	StartedAt                    time.Time `json:"started_at"`
	Result                       struct {
		InputRows int64 `json:"input_row_count"`
		Checks    []struct{ Status, Reason string }
	}
	Items      []resource
	NextCursor string `json:"next_cursor"`
}

// call is api for a request that must succeed.
func (c client) call(route, body string, args ...any) (answer resource) {
	c.must(json.Unmarshal([]byte(c.need(c.api(route, body, args...)).body), &answer))
	return answer
}

// ended polls a run until it has.
func (c client) ended(run resource) resource {
	c.await("a run to end", time.Minute, func() bool {
		run = c.call("GET /runs/"+run.ID, "")
		return run.Status != "running"
	})
	return run
}

// runs lists every recorded run that a query picks, newest first.
func (c client) runs(query string) (all []resource) {
	for page := c.call("GET /runs?limit=1000&"+query, ""); ; page = c.call("GET /runs?limit=1000&"+query+"&cursor="+url.QueryEscape(page.NextCursor), "") {
		all = append(all, page.Items...)
		if page.NextCursor == "" {
			return all
		}
	}
}
