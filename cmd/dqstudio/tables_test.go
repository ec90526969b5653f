//go:build cgo

package main

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"dqstudio/rules"
)

func tableFlagsOf(t *testing.T, files map[string]string, args ...string) *tableFlags {
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	var flags tableFlags
	if _, err := kong.Must(&flags).Parse(args); err != nil {
		t.Fatal(err)
	}
	return &flags
}

func TestTableFlagsFindReferences(t *testing.T) {
	flags := tableFlagsOf(t, map[string]string{"orders.csv": "a\n1\n", "v1.2, x=y.csv": "b\n1\n", "c.csv": "c\n1\n", "d.csv": "d\n1\n"},
		"--table", "orders.csv", "--table", "v1.2, x=y.csv", "--table", "shop.crm.people=c.csv", "--table", "items=d.csv", "--table", "unused=gone.csv")
	_, open, closeAll, err := flags.open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer closeAll()
	for name, want := range map[string]string{"ORDERS": "a", "`v1.2, x=y`": "b", "shop.crm.people": "c", "people": "c", "shop.sales.items": "d"} {
		if table, err := open(t.Context(), name); err != nil || table.Columns[0].Name != want {
			t.Errorf("%s: got %v and %v, want the column %s", name, table.Columns, err, want)
		}
	}
	for name, want := range map[string]string{"prod.sales.orders": "add --table prod.sales.orders=PATH", "hr.people": "no table named", "unused": "no file gone.csv"} {
		if _, err := open(t.Context(), name); !errors.Is(err, rules.ErrNotFound) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestTableFlagsReportReadings(t *testing.T) {
	const doubtful = "day,n\n01/02/2024,1\n01/03/2024,2\nshort\n"
	flags := tableFlagsOf(t, map[string]string{"a.csv": doubtful, "b.csv": doubtful, "c.csv": doubtful},
		"--table", "a.csv", "--table", "b.csv", "--table", "c.csv", "--last-row=3", "--read", "c:date-order=dmy", "--read", "c:last-row=3")
	_, open, closeAll, err := flags.open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer closeAll()
	for _, name := range []string{"b", "b", "c"} {
		if _, err := open(t.Context(), name); err != nil {
			t.Fatal(err)
		}
	}
	var got strings.Builder
	flags.printReadings(&got)
	const question = `line 2: day is read as text, since "01/02/2024" could have the day or the month first: set the date order`
	want := "warning: a: " + question + " (--date-order)\n" +
		"warning: b: " + question + " (--read b:date-order=…)\n" +
		"warning: b: line 4 was not read: it has 1 cell where the table has 2: \"short\"\n"
	if got.String() != want {
		t.Errorf("got\n%swant\n%s", &got, want)
	}
}

func TestTableFlagsExplainMistakes(t *testing.T) {
	for want, args := range map[string][]string{
		"line 2: this is not utf-8 text":  {"--table", "a.csv"},
		"(--encoding)":                    {"--table", "a.csv"},
		"two tables are named a":          {"--table", "a.csv", "--table", "a.json"},
		"has no path":                     {"--table", "a="},
		"not a kind of file":              {"--table", "a.txt"},
		"the name of a reference table":   {"--table", "a.csv", "--read", "b:sheet=x"},
		"a source starts with postgres":   {"--table", "a", "--source", "mysql://x"},
		"the date order is dmy or mdy":    {"--table", "a.csv", "--date-order", "ymd"},
		"the memory limit is a size, not": {"--table", "a.csv", "--memory-limit", "lots"},
	} {
		flags := tableFlagsOf(t, map[string]string{"a.csv": "a\n\xe9\n", "a.txt": ""}, args...)
		if _, _, _, err := flags.open(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", args, err, want)
		}
	}
}
