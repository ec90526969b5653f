//go:build cgo

package handlers_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"dqstudio/handlers"
)

func (r reply) asksToWait(status int, words string) {
	r.t.Helper()
	r.is(status).says(words)
	if r.Header().Get("Retry-After") == "" {
		r.t.Errorf("%s: there is no Retry-After", r.request)
	}
}

func TestOneCallersFloodHoldsUpNobodyElse(t *testing.T) {
	r := newRigWith(t, t.TempDir(), handlers.Config{RateLimit: 10})
	for range 10 {
		r.api(viewer, "GET /rules", "").is(http.StatusOK)
	}
	r.api(viewer, "GET /rules", "").asksToWait(http.StatusTooManyRequests, "more than 10 requests in a minute")
	r.page(viewer, "GET /rules").asksToWait(http.StatusTooManyRequests, "more than 10 requests in a minute")
	r.api(author, "GET /rules", "").is(http.StatusOK)
}

func TestFailedSignInsLockNobodyOut(t *testing.T) {
	r := newRigWith(t, t.TempDir(), handlers.Config{RateLimit: 200})
	r.tokens["guesser"] = "not-a-token"
	r.api("guesser", "GET /rules", "").is(http.StatusUnauthorized)
	r.page(nobody, "GET "+handlers.LinkPath+"not-a-link").is(http.StatusUnauthorized)
	r.api("guesser", "GET /rules", "").asksToWait(http.StatusTooManyRequests, "not valid")
	r.page(nobody, "GET "+handlers.LinkPath+"not-a-link").asksToWait(http.StatusTooManyRequests, "not valid")

	r.api(viewer, "GET /rules", "").is(http.StatusOK)
	r.send(nobody, "GET /rules", nil, "Cookie", "dq_session=lapsed").is(http.StatusSeeOther)
	r.page(nobody, "GET "+handlers.LinkPath+must(r.studio.Access.FirstAdminLink(t.Context(), "first@example.com"))).is(http.StatusSeeOther)
}

// endless is a body that never ends, and counts what has been taken of it.
type endless struct{ taken int }

func (e *endless) Read(into []byte) (int, error) {
	clear(into)
	e.taken += len(into)
	return len(into), nil
}

func TestEveryRouteRefusesABodyThatIsTooLargeUnread(t *testing.T) {
	r := newRig(t)
	for _, route := range r.server.Routes() {
		method, path, _ := strings.Cut(route, " ")
		for contentType, size := range map[string]int64{"multipart/form-data; boundary=b": 2 << 30, "application/x-www-form-urlencoded": 33 << 20} {
			if path == "/api/v1/contracts" {
				size = 2 << 30 // it streams a manifest, whatever that is called
			}
			body, recorder := &endless{}, httptest.NewRecorder()
			request := httptest.NewRequest(method, "http://localhost"+path, body)
			request.ContentLength, request.Header = size, http.Header{"Content-Type": {contentType}, "Hx-Request": {"true"}}
			r.server.ServeHTTP(recorder, request)
			if recorder.Code != http.StatusRequestEntityTooLarge || body.taken > 0 {
				t.Errorf("%s as %s: got %d after %d bytes", route, contentType, recorder.Code, body.taken)
			}
		}
	}
}

func TestAFormThatCannotBeReadIsNotTakenForAnEmptyOne(t *testing.T) {
	const multipart, part = "multipart/form-data; boundary=b", "--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.yml\"\r\n\r\n"
	r := newRig(t)
	r.send(author, "POST /import/file", io.MultiReader(strings.NewReader(part), &endless{}), "Content-Type", multipart).is(http.StatusRequestEntityTooLarge).says("32 MiB")
	for _, path := range []string{"/import/file", "/import/contract", "/import/schema"} {
		r.send(author, "POST "+path, strings.NewReader(part+"cut off"), "Content-Type", multipart).is(http.StatusUnprocessableEntity).says("cannot be read")
	}
	r.send(author, "GET /rules?campaign=a;b&share=100%", nil).is(http.StatusOK)
}
