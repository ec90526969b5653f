package handlers

import (
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
)

// pageLength is how many items a page lists.
const pageLength = 50

func isAPI(c echo.Context) bool { return strings.HasPrefix(c.Request().URL.Path, "/api/") }

func isHtmx(c echo.Context) bool { return c.Request().Header.Get("HX-Request") == "true" }

// values returns every value of a field of the query or the form.
func values(c echo.Context, name string) []string { return c.Request().Form[name] }

// numberValue returns 0 for a field that is absent or not a number.
func numberValue(c echo.Context, name string) int {
	n, _ := wholeNumber(c.FormValue(name))
	return int(n)
}

var groupedDigits = regexp.MustCompile(`^\d{1,3}((,\d{3})+|( \d{3})+)$`)

// wholeNumber reads a number as people type it. Commas or spaces count only between groups of three
// digits, so that 1,5 is not taken for 15.
func wholeNumber(text string) (int64, bool) {
	if text = strings.TrimSpace(text); groupedDigits.MatchString(text) {
		text = strings.NewReplacer(",", "", " ", "").Replace(text)
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, false
	}
	return n, true
}

// uploadedFile reads the form's field "file".
func uploadedFile(c echo.Context) ([]byte, error) {
	header, err := c.FormFile("file")
	if err != nil {
		return nil, rules.InvalidField("file", "Choose a file.")
	}
	return readUpload(header)
}

func readUpload(header *multipart.FileHeader) ([]byte, error) {
	file, err := header.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

// commaList splits what was typed with commas between.
func commaList(text string) (items []string) {
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func paging(c echo.Context) rules.Paging {
	return rules.Paging{Limit: pageLength, Cursor: c.QueryParam("cursor")}
}

// unescapeParams is needed since echo matches the path as it was sent whenever that differs from Go's
// usual escaping, and then leaves the parameters escaped.
func unescapeParams(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if params := c.ParamValues(); c.Request().URL.RawPath != "" {
			for i, escaped := range params {
				params[i], _ = url.PathUnescape(escaped) // net/http has refused a path that cannot be
			}
		}
		return next(c)
	}
}

func tableInPath(c echo.Context) (rules.TableName, error) {
	text := c.Param("table")
	name, err := rules.ParseTableName(text)
	if err != nil || name.IsCrossTable() {
		return name, rules.Errorf(rules.ErrNotFound, "There is no table %s.", text)
	}
	return name, nil
}

// requiredTable reads a table's name, and blames the given field for a bad one.
func requiredTable(field, text string) (rules.TableName, error) {
	if strings.TrimSpace(text) == "" {
		return rules.TableName{}, rules.InvalidField(field, "Choose a table.")
	}
	return optionalTable(field, text)
}

func optionalTable(field, text string) (rules.TableName, error) {
	name, err := rules.ParseTableName(text)
	if err != nil && strings.TrimSpace(text) != "" {
		return name, rules.InvalidField(field, "%v", err)
	}
	return name, nil
}

// targets reads the ticked rules, each "id:version".
func targets(c echo.Context) ([]studio.Target, error) {
	var ticked []studio.Target
	for _, value := range values(c, "target") {
		id, version, _ := strings.Cut(value, ":")
		seen, _ := strconv.Atoi(version) // anything else is refused as stale
		ticked = append(ticked, studio.Target{ID: id, Seen: seen})
	}
	if len(ticked) == 0 {
		return nil, rules.Errorf(rules.ErrInvalid, "Tick at least one rule.")
	}
	return ticked, nil
}

func targetInPath(c echo.Context) studio.Target {
	return studio.Target{ID: c.Param("id"), Seen: numberValue(c, "version")}
}

func submission(c echo.Context) studio.Submission {
	return studio.Submission{Submit: c.FormValue("submit") == "true", Comment: c.FormValue("comment")}
}

func cookieValue(c echo.Context, name string) string {
	cookie, err := c.Cookie(name)
	if err != nil {
		return ""
	}
	value, _ := url.QueryUnescape(cookie.Value)
	return value
}

// setCookie sets a cookie that scripts cannot read. An empty value removes it.
func (s *Server) setCookie(c echo.Context, name, value string, life time.Duration) {
	if value == "" {
		life = -time.Second
	}
	c.SetCookie(&http.Cookie{
		Name: name, Value: url.QueryEscape(value), Path: "/", MaxAge: int(life.Seconds()), HttpOnly: true,
		SameSite: http.SameSiteLaxMode, Secure: s.config.PublicURL != nil && s.config.PublicURL.Scheme == "https",
	})
}

// chosenFiles returns those of a form's field. A form that is not multipart has none.
func chosenFiles(c echo.Context, field string) []*multipart.FileHeader {
	if form := c.Request().MultipartForm; form != nil {
		return form.File[field]
	}
	return nil
}

func savedOrSubmitted(c echo.Context) string {
	if submission(c).Submit {
		return " submitted for review."
	}
	return " saved."
}
