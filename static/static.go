// Package static embeds the pages' style, script and icons. htmx.min.js is htmx.org 4.0.2 from npm,
// and the icons are from lucide-static 1.94.0; their licences are in the folder beside them.
package static

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"sync"
)

//go:embed assets
var files embed.FS

// Assets is everything that is served, by file name.
type Assets struct {
	Files map[string][]byte
	// Version changes with any of the files, so that addresses which hold it can be cached for good.
	Version string
}

// Load returns the assets. The files of assets/css and assets/js are each served as one,
// in the order of their names: a number puts one first, and start.js has to be last.
var Load = sync.OnceValue(func() Assets {
	assets, digest := Assets{Files: map[string][]byte{}}, sha256.New()
	// Reading embedded files cannot fail.
	_ = fs.WalkDir(files, "assets", func(name string, entry fs.DirEntry, _ error) error {
		if entry.IsDir() {
			return nil
		}
		content, _ := files.ReadFile(name)
		digest.Write(content)
		served := entry.Name()
		if path.Dir(name) != "assets" {
			served = "app" + path.Ext(name)
		}
		assets.Files[served] = append(assets.Files[served], content...)
		return nil
	})
	assets.Version = fmt.Sprintf("%x", digest.Sum(nil)[:6])
	return assets
})
