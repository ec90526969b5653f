package handlers

import (
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/dqx"
	"dqstudio/views"
)

const (
	// maxRequestBytes bounds a page's request. It leaves room for a form around a checks file.
	maxRequestBytes = 32 << 20
	// A body may pause for longestPause, and must keep up slowestBytesPerSecond on the whole.
	longestPause          = 20 * time.Second
	slowestBytesPerSecond = 1 << 10
)

var errSlowBody = errors.New("the request's body came too slowly")

// boundBody holds a request's body to its route's size, and to a pace.
func boundBody(c echo.Context) error {
	request, limit := c.Request(), bodyLimit(c)
	if request.ContentLength == 0 {
		return nil
	}
	paced := &pacedBody{ReadCloser: request.Body, control: http.NewResponseController(c.Response()), allowance: longestPause}
	paced.setDeadline() // net/http reads some of a body that its handler has refused
	request.Body = http.MaxBytesReader(c.Response(), paced, limit)
	if request.ContentLength > limit {
		return &http.MaxBytesError{Limit: limit}
	}
	return nil
}

// bodyLimit is large only for a body that is streamed, or kept on disk.
func bodyLimit(c echo.Context) int64 {
	switch takesFile := c.Path() == uploadPath || takesManifest(c.Path()); {
	case takesFile && (isAPI(c) || isMultipart(c)):
		return studio.MaxUploadBytes + 1<<20 // and the form around it
	case isAPI(c):
		return dqx.MaxFileBytes
	}
	return maxRequestBytes
}

func isMultipart(c echo.Context) bool {
	return strings.HasPrefix(strings.ToLower(c.Request().Header.Get(echo.HeaderContentType)), echo.MIMEMultipartForm)
}

// pacedBody gives up on a sender who stalls or trickles. Only the time spent waiting for them counts.
type pacedBody struct {
	io.ReadCloser
	control   *http.ResponseController
	allowance time.Duration
}

func (b *pacedBody) setDeadline() {
	_ = b.control.SetReadDeadline(time.Now().Add(b.allowance)) // a response that has no connection has no sender to wait for
}

func (b *pacedBody) Read(into []byte) (int, error) {
	began := time.Now()
	b.setDeadline()
	n, err := b.ReadCloser.Read(into)
	b.allowance = min(b.allowance-time.Since(began)+time.Duration(n)*time.Second/slowestBytesPerSecond, longestPause)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = fmt.Errorf("%w: %w", errSlowBody, err)
	} else if errors.Is(err, io.EOF) {
		_ = b.control.SetReadDeadline(time.Time{}) // or it would cancel a request that takes long to answer
	}
	return n, err
}

// withForm reads a page's form before its handler does, to which one that cannot be read would look
// like an empty one. The handler of an upload streams its own.
func withForm(c echo.Context, next echo.HandlerFunc) error {
	if isAPI(c) {
		return next(c)
	}
	request := c.Request()
	err := request.ParseForm()
	if err == nil && isMultipart(c) && c.Path() != uploadPath {
		if err = request.ParseMultipartForm(maxRequestBytes); err == nil {
			defer request.MultipartForm.RemoveAll() //nolint:errcheck // temporary files
		}
	}
	if err != nil && request.Method != http.MethodGet { // an address may have an odd part that no page reads
		return unreadable(err)
	}
	return next(c)
}

// unreadable words a failure to read a request, unless problemOf has words for it.
func unreadable(err error) error {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge || errors.Is(err, errSlowBody) || rules.IsDiskFull(err) {
		return err
	} else if errors.Is(err, multipart.ErrMessageTooLarge) {
		return &http.MaxBytesError{Limit: maxRequestBytes}
	}
	return rules.Errorf(rules.ErrInvalid, "The request cannot be read: %v.", err)
}

// The routes that take a dbt manifest, which may be far larger than any other request.
const (
	contractImportPath = views.ContractImportURL
	contractAPIPath    = apiPrefix + "/contracts"
)

func takesManifest(path string) bool {
	return path == contractAPIPath || path == contractImportPath || path == contractImportPath+"/preview" || path == contractImportPath+"/run"
}
