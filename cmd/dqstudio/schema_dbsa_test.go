package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func runSchema(t *testing.T, args ...string) (status int, out, errs string) {
	t.Helper()
	var stdout, stderr strings.Builder
	status = run(t.Context(), append([]string{"schema"}, args...), console{&stdout, &stderr})
	return status, stdout.String(), stderr.String()
}

// dbsaCase is the arguments with which dbsa 0.0.39 printed a folder's expected.txt. Types and clauses
// that their engine lacks, such as Hive's STRING(24), are corrected there.
type dbsaCase struct {
	Class, Schema   string
	Partitions, Set map[string]string
	Ignored         []string `json:"ignored_partitions"`
	PrimaryKey      []string `json:"primary_key"`
}

func (c dbsaCase) flags(dialect, statement string) []string {
	flags := []string{"--dialect", dialect, "--statement", statement, "--schema", c.Schema, "--from", "staging.incoming", "--query", "SELECT * FROM staging.incoming",
		"--location", "s3://example-bucket/data", "--iam-role", "arn:aws:iam::000000000000:role/example", "--options", "GZIP"}
	for name, value := range c.Partitions {
		flags = append(flags, "--partition", name+"="+value)
	}
	for _, name := range c.Ignored {
		flags = append(flags, "--ignore-partition", name)
	}
	for _, name := range c.PrimaryKey {
		flags = append(flags, "--primary-key", name)
	}
	switch statement {
	case "sample_column_value":
		flags = append(flags, "--limit", "1")
	case "create_external_table":
		flags = append(flags, "--table-property", "owner=data")
		if dialect == "redshift" {
			flags = append(flags, "--file-format", "TEXTFILE", "--row-format", "ROW FORMAT DELIMITED")
		}
	case "update_current_partition":
		for name, value := range c.Set {
			flags = append(flags, "--set", name+"="+value)
		}
	}
	return flags
}

func TestSchemasGiveWhatDBSADoes(t *testing.T) {
	folders, _ := filepath.Glob("testdata/dbsa/*")
	if len(folders) == 0 {
		t.Fatal("there are no cases")
	}
	for _, folder := range folders {
		var c dbsaCase
		args, _ := os.ReadFile(filepath.Join(folder, "args.json"))
		expected, err := os.ReadFile(filepath.Join(folder, "expected.txt"))
		if err != nil || json.Unmarshal(args, &c) != nil {
			t.Fatal(folder, "cannot be read", err)
		}
		python, yaml := filepath.Join(folder, "schema.py"), filepath.Join(t.TempDir(), "schema.yml")
		_, converted, _ := runSchema(t, "yaml", python, "--class", c.Class)
		if err := os.WriteFile(yaml, []byte(converted), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, section := range strings.Split("\n"+string(expected), "\n== ")[1:] {
			name, want, _ := strings.Cut(section, "\n")
			t.Run(filepath.Base(folder)+"/"+name, func(t *testing.T) {
				parts := strings.Split(name, ".")
				if parts[1] == "md" {
					_, got, _ := runSchema(t, "markdown", "--dialect", parts[0], python)
					if !slices.Equal(filledLines(got), filledLines(want)) {
						t.Errorf("got\n%s\nwant\n%s", got, want)
					}
					return
				}
				statement, wantStatus := parts[1], exitFine
				if statement == "error" {
					statement, wantStatus, want = "create_table", exitNo, ""
				}
				for _, source := range [][]string{{python, "--class", c.Class}, {yaml}} {
					status, got, errs := runSchema(t, slices.Concat([]string{"sql"}, source, c.flags(parts[0], statement))...)
					if status != wantStatus || !slices.Equal(strings.Fields(got), strings.Fields(want)) {
						t.Errorf("%s gives status %d, %s\n%s\nwant\n%s", source[0], status, errs, got, want)
					}
				}
			})
		}
	}
}

func filledLines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}
