//go:build cgo

package duckdb

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"dqstudio/internal/warehouse"
	"dqstudio/internal/warehouse/folder"
	"dqstudio/rules"
)

const relationPrefix = "dq_table_"

var relationName = regexp.MustCompile(`\b(?:stored_)?` + relationPrefix + `[0-9a-f]{24}(?:_sample_\d+)*\b`)

// errMalformed is the rules.ErrInvalid of a file whose content is at fault.
var errMalformed = fmt.Errorf("malformed: %w", rules.ErrInvalid)

// Open implements warehouse.Engine.
func (e *Engine) Open(ctx context.Context, name rules.TableName, options rules.ReadOptions) (warehouse.Table, error) {
	source, err := e.files.find(name)
	if err != nil {
		return warehouse.Table{}, err
	}
	table, err := e.open(ctx, source, options, nil)
	if err == nil && table.Reading != nil && len(table.Reading.Respelled) > 0 {
		respelled := table.Reading.Respelled
		table.Written = func(ctx context.Context) (string, error) {
			written, err := e.open(ctx, source, options, respelled)
			return written.Relation, err
		}
	}
	return table, err
}

// open makes the relation of one version of a source, with the text of the columns in written.
func (e *Engine) open(ctx context.Context, source folder.Source, options rules.ReadOptions, written []string) (warehouse.Table, error) {
	want := &relation{source: source, bytes: source.Bytes, written: written}
	if source.Format == warehouse.Parquet {
		want.inPlace, want.bytes, options = true, 0, rules.ReadOptions{}
	}
	version, err := versionOf(source, options, written)
	if err != nil {
		return warehouse.Table{}, err
	}
	want.name = relationPrefix + version
	want.copyPath = filepath.Join(e.scratch, version+".parquet")
	table, err := e.relations.ensure(ctx, want, func(ctx context.Context) (rules.Table, error) {
		table, err := e.load(ctx, want, options)
		if source.Changed() {
			return table, changedError(source)
		}
		table.TableEntry, table.Version = source.TableEntry, version
		return table, e.blameFile(source, err)
	})
	if err != nil {
		return warehouse.Table{}, err
	}
	return warehouse.Table{Table: table, Engine: e, Relation: want.name}, nil
}

func (e *Engine) load(ctx context.Context, r *relation, options rules.ReadOptions) (rules.Table, error) {
	if r.inPlace {
		return e.loadParquet(ctx, r)
	}
	return e.loadText(ctx, r, options)
}

func versionOf(source folder.Source, options rules.ReadOptions, written []string) (string, error) {
	chosen, err := json.Marshal([]any{options, written})
	sum := sha256.Sum256(append(chosen, source.Name.String()+"\n"+source.Stamp...))
	return hex.EncodeToString(sum[:12]), err
}

// blameFile puts the file's name before what is wrong with its content.
func (e *Engine) blameFile(source folder.Source, err error) error {
	err = e.explain(err)
	if fault, ok := errors.AsType[*rules.Error](err); ok && errors.Is(err, rules.ErrInvalid) {
		return &rules.Error{Kind: errMalformed, Message: filepath.Base(source.Path) + ": " + fault.Message, Problems: fault.Problems}
	}
	return folder.FileError(source.Path, err)
}

func changedError(source folder.Source) error {
	return rules.Errorf(rules.ErrConflict, "%s changed while it was being read: try again", filepath.Base(source.Path))
}

// nativeColumn is a column as DuckDB describes it.
type nativeColumn struct{ name, typ string }

func (e *Engine) describe(ctx context.Context, from string) ([]nativeColumn, error) {
	var columns []nativeColumn
	err := e.forEachRow(ctx, "SELECT column_name, column_type FROM (DESCRIBE FROM "+from+")", func(row warehouse.Scanner) error {
		var column nativeColumn
		err := row.Scan(&column.name, &column.typ)
		columns = append(columns, column)
		return err
	})
	return columns, err
}

// publish creates the view through which statements read from, with Spark's types. retype may
// change the type that a column is taken to have.
func (e *Engine) publish(ctx context.Context, view, from string, retype func(nativeColumn) string) (rules.Table, error) {
	natives, err := e.describe(ctx, from)
	if err != nil {
		return rules.Table{}, err
	}
	var table rules.Table
	selected := make([]string, len(natives))
	for i, native := range natives {
		typ := sparkType(retype(native))
		table.Columns = append(table.Columns, rules.Column{Name: native.name, Type: typ.Type})
		name := warehouse.QuoteName(native.name)
		selected[i] = name
		if typ.sql != native.typ {
			selected[i] = fmt.Sprintf("CAST(%s AS %s) AS %s", withoutNanoseconds(name, native.typ), typ.sql, name)
		}
	}
	if _, err := e.db.ExecContext(ctx, "CREATE OR REPLACE VIEW "+view+" AS SELECT "+strings.Join(selected, ", ")+" FROM "+from); err != nil {
		return rules.Table{}, err
	}
	return table, e.db.QueryRowContext(ctx, "SELECT count(*) FROM "+view).Scan(&table.Rows)
}
