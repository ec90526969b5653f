package folder

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dqstudio/rules"
)

func catalogOf(t *testing.T, files ...string) *Catalog {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	catalog := NewCatalog("local", root)
	add(t, catalog, files...)
	return catalog
}

func add(t *testing.T, catalog *Catalog, files ...string) {
	for _, file := range files {
		path := filepath.Join(catalog.root, file)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte("x"), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

func find(catalog *Catalog, text string) (Source, error) {
	name, _ := rules.ParseTableName(text)
	return catalog.Find(name)
}

func TestLayout(t *testing.T) {
	catalog := catalogOf(t,
		"orders.csv", "v1.2 final.JSONL", "main/items.tsv", "notes.txt", ".hidden.csv", "~$open.xlsx", ".git/a.csv",
		"sales/orders.parquet", "sales/parts.parquet", "sales/events/a.parquet", "sales/events/b.parquet", "sales/deep/er.csv",
		"clicks/_SUCCESS", "clicks/part-0001.parquet", "visits/year=2024/0.parquet", "twin.csv", "twin.parquet",
	)
	var got []string
	for _, entry := range catalog.Tables() {
		got = append(got, strings.TrimPrefix(entry.Name.String(), "local.")+" "+entry.Format)
		if source, err := catalog.Find(entry.Name); err != nil || source.TableEntry != entry {
			t.Errorf("%s is listed, but Find gives %v, %v", entry.Name, source.TableEntry, err)
		}
	}
	slices.Sort(got)
	want := []string{
		"main.`twin.csv` csv", "main.`twin.parquet` parquet", "main.`v1.2 final` json", "main.clicks parquet", "main.items tsv",
		"main.orders csv", "main.visits parquet", "sales.events parquet", "sales.orders parquet", "sales.parts parquet",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFindSeesNewFiles(t *testing.T) {
	catalog := catalogOf(t, "sales/a.csv")
	if _, err := find(catalog, "sales.b"); !errors.Is(err, rules.ErrNotFound) {
		t.Errorf("before it exists: %v", err)
	}
	add(t, catalog, "sales/b.csv")
	if _, err := find(catalog, "Sales.B"); err != nil {
		t.Errorf("once it exists: %v", err)
	}
	add(t, catalog, "sales/b.json")
	if _, err := find(catalog, "sales.b"); !errors.Is(err, rules.ErrNotFound) || !strings.Contains(err.Error(), "b.csv or sales/b.json") {
		t.Errorf("once it has a twin: %v", err)
	}
}

func TestNothingOutsideTheFolderIsFound(t *testing.T) {
	catalog, outside := catalogOf(t, "a.csv"), catalogOf(t, "secret.csv")
	link := func(target, name string) error { return os.Symlink(target, filepath.Join(catalog.root, name)) }
	if err := errors.Join(link("a.csv", "inner.csv"), link(filepath.Join(outside.root, "secret.csv"), "outer.csv"), link(outside.root, "linked")); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]error{
		"inner": nil, "outer": rules.ErrInvalid, "linked.secret": rules.ErrInvalid,
		"`../" + filepath.Base(outside.root) + "`.secret": rules.ErrNotFound,
	} {
		if _, err := find(catalog, name); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
	}
}
