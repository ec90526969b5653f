//go:build cgo

package duckdb

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dqstudio/internal/warehouse"
	"dqstudio/internal/warehouse/folder"
	"dqstudio/rules"
)

// fileSet is every file that the engine may read.
type fileSet struct {
	catalogs map[string]*folder.Catalog // by lower-case name
	roots    []string
	named    map[string]namedFile // by TableName.Key
}

type namedFile struct {
	name rules.TableName
	path string
}

func newFileSet(config Config) (*fileSet, error) {
	set := &fileSet{catalogs: map[string]*folder.Catalog{}, named: map[string]namedFile{}}
	for name, root := range config.Catalogs {
		if root == "" {
			continue
		}
		if info, err := os.Stat(root); err == nil && !info.IsDir() {
			return nil, rules.Errorf(rules.ErrInvalid, "%s is a file: give the folder that holds the tables", root)
		}
		root = realPath(root)
		set.catalogs[strings.ToLower(name)] = folder.NewCatalog(name, root)
		set.roots = append(set.roots, root)
	}
	for text, path := range config.Files {
		name, err := rules.ParseTableName(text)
		if err != nil {
			return nil, err
		}
		if path, err = filepath.Abs(path); err != nil {
			return nil, fmt.Errorf("finding %s: %w", text, err)
		}
		set.named[name.Key()] = namedFile{name, path}
	}
	return set, nil
}

// realPath makes a path absolute and follows its links, as far as it exists.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

// allowed lists what DuckDB may open. It checks a path both as a pattern and as the file it finds.
func (s *fileSet) allowed() (folders, files []string) {
	for _, root := range s.roots {
		folders = append(folders, root, literalPattern(root))
	}
	for _, file := range s.named {
		if info, err := os.Stat(file.path); err == nil && info.IsDir() {
			folders = append(folders, file.path, literalPattern(file.path))
		} else {
			files = append(files, file.path, literalPattern(file.path))
		}
	}
	return folders, files
}

// literalPattern stops DuckDB from taking a path for a pattern.
var literalPattern = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace

func (s *fileSet) find(name rules.TableName) (folder.Source, error) {
	if file, ok := s.named[name.Key()]; ok {
		return folder.Stat(file.name, file.path)
	}
	if catalog, ok := s.catalogs[strings.ToLower(name.Catalog)]; ok {
		return catalog.Find(name)
	}
	return folder.Source{}, rules.Errorf(rules.ErrNotFound, "there is no table %s", name)
}

// Tables implements warehouse.Engine.
func (e *Engine) Tables(ctx context.Context) ([]rules.TableEntry, error) {
	var entries []rules.TableEntry
	for _, catalog := range e.files.catalogs {
		entries = append(entries, catalog.Tables()...)
	}
	for _, file := range e.files.named {
		if source, err := folder.Stat(file.name, file.path); err == nil {
			entries = append(entries, source.TableEntry)
		}
	}
	warehouse.SortByName(entries)
	return entries, ctx.Err()
}

// folders lists every spelling of the folders that the files are in, longest first.
func (s *fileSet) folders() []string {
	folders, files := s.allowed()
	for _, file := range files {
		folders = append(folders, filepath.Dir(file))
	}
	slices.SortFunc(folders, func(a, b string) int { return len(b) - len(a) })
	return folders
}
