package handlers

import (
	"bytes"
	"log/slog"
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/static"
	"dqstudio/views"
)

const (
	flashCookie = "dq_flash"
	themeCookie = "dq_theme"
	troubleMark = "!"
)

// render sends a page or, to htmx, a part of one.
func (s *Server) render(c echo.Context, component templ.Component) error {
	return s.renderStatus(c, http.StatusOK, component)
}

func (s *Server) renderStatus(c echo.Context, status int, component templ.Component) error {
	frame := s.bareFrame(c)
	frame.Caller, frame.Zone, frame.HasModel = callerOf(c.Request().Context()), s.zone(c), s.Suggestions.ModelName() != ""
	if !isHtmx(c) {
		frame.Flash = s.takeFlash(c)
		if frame.CountsLater = s.Settings.SlowStore(); !frame.CountsLater {
			frame.Attention = s.attention(c)
		}
	}
	return send(c, status, frame, component)
}

// renderBare sends a page without asking the store anything.
func (s *Server) renderBare(c echo.Context, status int, component templ.Component) error {
	return send(c, status, s.bareFrame(c), component)
}

func (s *Server) bareFrame(c echo.Context) views.Frame {
	return views.Frame{
		Path: c.Request().URL.Path, Theme: cookieValue(c, themeCookie), Zone: time.UTC,
		AssetVersion: static.Load().Version, Personas: s.config.Personas, InApp: s.Platform != nil,
	}
}

func send(c echo.Context, status int, frame views.Frame, component templ.Component) error {
	// Into a buffer, so that a page that fails halfway is reported and not sent in part.
	var html bytes.Buffer
	if err := component.Render(views.WithFrame(c.Request().Context(), frame), &html); err != nil {
		return err
	}
	return c.HTMLBlob(status, html.Bytes())
}

// zone and attention only adorn a page, so the page that reports a broken store can do without them.
func (s *Server) zone(c echo.Context) *time.Location {
	settings, _ := s.Settings.Get(studio.Recent(c.Request().Context()))
	if zone, err := time.LoadLocation(settings.TimeZone); err == nil {
		return zone
	}
	return time.UTC
}

func (s *Server) attention(c echo.Context) (total int) {
	ctx, caller := who(c)
	for _, queue := range []studio.Queue{studio.QueueToReview, studio.QueueReturned} {
		length, err := s.Rules.QueueLength(studio.Recent(ctx), caller, queue)
		if err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "a queue could not be counted", "error", err)
		}
		total += length
	}
	return total
}

func (s *Server) showAttention(c echo.Context) error {
	return s.render(c, views.Attention(s.attention(c)))
}

func (s *Server) takeFlash(c echo.Context) (flash views.Flash) {
	if text := cookieValue(c, flashCookie); text != "" {
		flash.Text, flash.Trouble = strings.CutPrefix(text, troubleMark)
		s.setCookie(c, flashCookie, "", 0)
	}
	return flash
}

// done ends a change by going to a page, or by reloading the present one if url is "". The message
// appears there.
func (s *Server) done(c echo.Context, url, message string) error {
	const longest = 600 // so that the cookie fits
	if message != "" {
		s.setCookie(c, flashCookie, strings.ToValidUTF8(message[:min(len(message), longest)], ""), time.Minute)
	}
	switch {
	case isHtmx(c) && url == "":
		c.Response().Header().Set("HX-Refresh", "true")
	case isHtmx(c):
		c.Response().Header().Set("HX-Redirect", url)
	default:
		return c.Redirect(http.StatusSeeOther, localPath(url))
	}
	return c.NoContent(http.StatusOK)
}

func (d *download) send(c echo.Context, err error) error {
	if err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderContentDisposition, d.Disposition)
	return c.Blob(http.StatusOK, d.ContentType, d.Body)
}

// localPath returns an address on this site unchanged, and the home page for any other.
func localPath(url string) string {
	if !strings.HasPrefix(url, "/") || strings.HasPrefix(url, "//") || strings.ContainsAny(url, "\\\t\r\n") {
		return "/"
	}
	return url
}

func attachment(filename string) string {
	return mime.FormatMediaType("attachment", map[string]string{"filename": filename})
}
