package folder

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

var partName = regexp.MustCompile(`(?i)^(part[-_.]|data_\d+\.)`)

// layout is where a catalog's tables were when its folders were last read.
type layout struct {
	tables map[string]location // by TableName.Key
	// folders holds the time of change of each folder that was read.
	folders map[string]time.Time
	readAt  time.Time
	// awaitsParts is set if a folder may yet become a table by a change further down.
	awaitsParts bool
}

// location is a table's name and the paths that claim it. Several paths are a clash.
type location struct {
	name  rules.TableName
	paths []string
}

// readLayout names the tables under root. A folder that cannot be read holds none.
func readLayout(catalog, root string) *layout {
	l := &layout{tables: map[string]location{}, folders: map[string]time.Time{}, readAt: time.Now()}
	found := map[string]location{}
	claim := func(schema, path string, isDir bool) {
		table := filepath.Base(path)
		if !isDir {
			table = strings.TrimSuffix(table, filepath.Ext(table))
		}
		addPath(found, rules.TableName{Catalog: catalog, Schema: schema, Table: table}, path)
	}
	for _, top := range l.children(root) {
		if !top.isDir || isPartsFolder(top.path) {
			claim(rules.DefaultSchema, top.path, top.isDir)
			continue
		}
		for _, child := range l.children(top.path) {
			if !child.isDir || hasParts(child.path) {
				claim(filepath.Base(top.path), child.path, child.isDir)
			} else {
				l.awaitsParts = true
			}
		}
	}
	for _, table := range found {
		for _, path := range table.paths {
			name := table.name
			if len(table.paths) > 1 {
				name.Table = filepath.Base(path) // Files that share a stem keep their extensions.
			}
			addPath(l.tables, name, path)
		}
	}
	for key, table := range found {
		if _, named := l.tables[key]; !named {
			l.tables[key] = location{paths: table.paths} // No table, but Find can explain why.
		}
	}
	return l
}

// isCurrent reports whether reading the folders again could find no other table.
func (l *layout) isCurrent() bool {
	for dir, then := range l.folders {
		if !modified(dir).Equal(then) || l.readAt.Sub(then) < coarsestClock {
			return false
		}
	}
	return !l.awaitsParts
}

func addPath(tables map[string]location, name rules.TableName, path string) {
	key := name.Key()
	tables[key] = location{name, append(tables[key].paths, path)}
}

type child struct {
	path  string
	isDir bool
}

// children lists the folders and readable files in dir, and notes when dir last changed.
func (l *layout) children(dir string) []child {
	l.folders[dir] = modified(dir)
	entries, _ := os.ReadDir(dir)
	var children []child
	for _, entry := range entries {
		path, mode := filepath.Join(dir, entry.Name()), entry.Type()
		if mode&fs.ModeSymlink != 0 {
			if info, err := os.Stat(path); err == nil {
				mode = info.Mode()
			}
		}
		if !isHidden(entry.Name()) && (mode.IsDir() || mode.IsRegular() && warehouse.Readable(path)) {
			children = append(children, child{path, mode.IsDir()})
		}
	}
	return children
}

// isPartsFolder tells a table from a schema at the top level, by the names that writers use.
func isPartsFolder(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		if isBookkeeping(entry.Name()) && !warehouse.Readable(entry.Name()) {
			return false
		}
		if entry.IsDir() {
			return !strings.Contains(entry.Name(), "=")
		}
		return warehouse.Readable(entry.Name()) && (warehouse.FormatOf(entry.Name()) != warehouse.Parquet || !partName.MatchString(entry.Name()))
	}) && hasParts(dir)
}

// hasParts is also true of a folder that Stat refuses, so that the user learns why.
func hasParts(dir string) bool {
	found := false
	return walkParts(dir, func(string, fs.FileInfo) { found = true }) != nil || found
}

func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
