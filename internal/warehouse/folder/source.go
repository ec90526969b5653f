// Package folder finds the tables in a folder of files.
package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

// Source is the file, or the folder of Parquet parts, that holds a table, as it was at one moment.
type Source struct {
	rules.TableEntry
	Path string
	// Files is the one file, or every part in order of name.
	Files []string
	// Stamp changes when any file does.
	Stamp string
}

// Stat looks at the file or folder that holds a table. Its errors give no path.
func Stat(name rules.TableName, path string) (Source, error) {
	source := Source{TableEntry: rules.TableEntry{Name: name, Format: warehouse.FormatOf(path)}, Path: path}
	info, err := os.Stat(path)
	if err != nil {
		return source, FileError(path, err)
	}
	var stamp strings.Builder
	add := func(file string, info fs.FileInfo) {
		source.Files = append(source.Files, file)
		source.Bytes += info.Size()
		if info.ModTime().After(source.Modified) {
			source.Modified = info.ModTime().UTC()
		}
		fmt.Fprintln(&stamp, file, info.Size(), info.ModTime().UnixNano())
	}
	switch {
	case info.IsDir():
		source.Format = warehouse.Parquet
		err = walkParts(path, add)
		if err == nil && len(source.Files) == 0 {
			err = rules.Errorf(rules.ErrNotFound, "the folder %s holds no Parquet files", filepath.Base(path))
		}
	case !info.Mode().IsRegular():
		err = rules.Errorf(rules.ErrInvalid, "%s is not a regular file: save the data to a file first", filepath.Base(path))
	case source.Format == "":
		err = rules.Errorf(rules.ErrInvalid, "%s is not a kind of file that can be read: use .csv, .tsv, .parquet, .json, .jsonl or .xlsx", filepath.Base(path))
	default:
		add(path, info)
	}
	source.Stamp = stamp.String()
	return source, err
}

// Changed reports whether the files are no longer as they were.
func (s Source) Changed() bool {
	now, err := Stat(s.Name, s.Path)
	return err != nil || now.Stamp != s.Stamp
}

// FileError words a failure of the file system for a user, without the file's folder.
func FileError(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return rules.Errorf(rules.ErrNotFound, "there is no file %s", filepath.Base(path))
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return rules.Errorf(rules.ErrInvalid, "%s cannot be read: %v", filepath.Base(path), failure.Err)
	}
	return err
}

func walkParts(dir string, visit func(string, fs.FileInfo)) error {
	// The final separator makes the walk follow a dir that is itself a link.
	err := filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "_delta_log" || strings.HasSuffix(entry.Name(), ".metadata.json"):
			return rules.Errorf(rules.ErrInvalid, "%s is a Delta or Iceberg table, whose Parquet files also hold deleted rows: export it as plain Parquet", filepath.Base(dir))
		case isBookkeeping(entry.Name()) && filepath.Clean(path) != dir:
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && warehouse.FormatOf(path) == warehouse.Parquet:
			info, err := os.Stat(path)
			if err != nil {
				return err
			}
			visit(path, info)
		}
		return nil
	})
	return FileError(dir, err)
}

// isBookkeeping recognises what writers leave among the parts, such as _SUCCESS and _temporary.
func isBookkeeping(name string) bool {
	return isHidden(name) || strings.HasPrefix(name, "_") && !strings.Contains(name, "=")
}

// isHidden also covers the lock file that Excel keeps beside an open workbook.
func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == "__MACOSX"
}
