package formats

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Find lists a folder's YAML and JSON files, at any depth, or returns the one file that root is.
// Hidden folders and dbt's installed packages are left out.
func Find(root string) (paths []string, err error) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return []string{root}, err
	}
	err = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch name := filepath.Base(path); {
		case err != nil:
			return err
		case path != "." && (strings.HasPrefix(name, ".") || name == "dbt_packages") && entry.IsDir():
			return fs.SkipDir
		case !entry.IsDir() && name[0] != '.' && slices.Contains([]string{".yml", ".yaml", ".json"}, strings.ToLower(filepath.Ext(name))):
			paths = append(paths, filepath.Join(root, path))
		}
		return nil
	})
	return paths, err
}

// ReadFile is Read for a path.
func ReadFile(path string, options Options) (File, error) {
	opened, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer opened.Close()
	return Read(filepath.ToSlash(path), opened, options)
}
