package folder

import (
	"errors"
	"path/filepath"
	"strings"
	"sync/atomic"

	"dqstudio/rules"
)

// Catalog is a folder whose files are tables: orders.csv is main.orders, sales/orders.parquet is
// sales.orders, and the Parquet parts under sales/events are sales.events. It is safe for
// concurrent use, and sees files come and go.
type Catalog struct {
	name, root string
	last       atomic.Pointer[layout]
}

// NewCatalog serves a folder, given by its real, absolute path.
func NewCatalog(name, root string) *Catalog { return &Catalog{name: name, root: root} }

// Tables lists the tables in no particular order.
func (c *Catalog) Tables() []rules.TableEntry {
	var entries []rules.TableEntry
	for _, table := range c.reread().tables {
		if table.name.IsZero() {
			continue
		}
		if source, err := Stat(table.name, table.paths[0]); !errors.Is(err, rules.ErrNotFound) {
			entries = append(entries, source.TableEntry)
		}
	}
	return entries
}

// Find looks up a table without regard to case.
func (c *Catalog) Find(name rules.TableName) (Source, error) {
	if source, ok := c.findUnmoved(name); ok {
		return source, nil
	}
	current := c.last.Load()
	if current == nil || len(current.tables[name.Key()].paths) > 0 || !current.isCurrent() {
		current = c.reread() // with thousands of files, too slow to do for every table that has gone
	}
	table, ok := current.tables[name.Key()]
	switch {
	case !ok:
		return Source{}, rules.Errorf(rules.ErrNotFound, "there is no table %s", name)
	case table.name.IsZero():
		return Source{}, rules.Errorf(rules.ErrNotFound, "%s could be %s: each is a table under its whole file name", name, c.list(table.paths))
	case len(table.paths) > 1:
		return Source{}, rules.Errorf(rules.ErrInvalid, "%s could be %s: rename one of them", name, c.list(table.paths))
	}
	return c.stat(table)
}

// findUnmoved spares reading the folders while those that could hold the table are unchanged.
func (c *Catalog) findUnmoved(name rules.TableName) (Source, bool) {
	last := c.last.Load()
	if last == nil {
		return Source{}, false
	}
	table := last.tables[name.Key()]
	if len(table.paths) != 1 {
		return Source{}, false
	}
	for _, dir := range []string{c.root, filepath.Dir(table.paths[0])} {
		if !modified(dir).Equal(last.folders[dir]) {
			return Source{}, false
		}
	}
	source, err := c.stat(table)
	return source, err == nil
}

func (c *Catalog) stat(table location) (Source, error) {
	path := table.paths[0]
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return Source{}, FileError(path, err)
	}
	if inside, err := filepath.Rel(c.root, target); err != nil || !filepath.IsLocal(inside) {
		return Source{}, rules.Errorf(rules.ErrInvalid, "%s is a link that leads out of the tables' folder: copy the file there instead", filepath.Base(path))
	}
	return Stat(table.name, path)
}

func (c *Catalog) reread() *layout {
	current := readLayout(c.name, c.root)
	c.last.Store(current)
	return current
}

func (c *Catalog) list(paths []string) string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = strings.TrimPrefix(path, c.root+string(filepath.Separator))
	}
	return strings.Join(names, " or ")
}
