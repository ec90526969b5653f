package handlers

import (
	"mime"
	"net/http"
	"path"

	"github.com/labstack/echo/v4"

	"dqstudio/static"
)

func serveAsset(c echo.Context) error {
	assets := static.Load()
	content, found := assets.Files[c.Param("file")]
	if !found {
		return c.NoContent(http.StatusNotFound)
	}
	if c.Param("version") == assets.Version {
		c.Response().Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	return c.Blob(http.StatusOK, mime.TypeByExtension(path.Ext(c.Param("file"))), content)
}
