package store

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"strings"
	"time"

	"dqstudio/rules"
)

// The types here let one list of a record's fields serve both for scanning and for binding.

type micros struct{ *time.Time }

func (m micros) Value() (driver.Value, error) {
	if m.IsZero() {
		return int64(0), nil
	}
	return m.UnixMicro(), nil
}

func (m micros) Scan(source any) error {
	var stored sql.NullInt64
	err := stored.Scan(source)
	if stored.Int64 != 0 {
		*m.Time = time.UnixMicro(stored.Int64).UTC()
	}
	return err
}

type asJSON[T any] struct{ value *T }

func jsonOf[T any](value *T) asJSON[T] { return asJSON[T]{value} }

func (j asJSON[T]) Value() (driver.Value, error) {
	data, err := json.Marshal(j.value)
	return string(data), err
}

func (j asJSON[T]) Scan(source any) error {
	var stored sql.NullString
	if err := stored.Scan(source); err != nil {
		return err
	}
	return json.Unmarshal([]byte(stored.String), j.value)
}

type tableName struct{ *rules.TableName }

func (t tableName) Value() (driver.Value, error) { return t.String(), nil }

func (t tableName) Scan(source any) error {
	var stored sql.NullString
	err := stored.Scan(source)
	if err == nil {
		*t.TableName, err = rules.ParseTableName(stored.String)
	}
	return err
}

// optionalTable is a table's name, or none.
type optionalTable struct{ tableName }

func (t optionalTable) Scan(source any) error {
	if source == "" {
		return nil
	}
	return t.tableName.Scan(source)
}

// lines holds a set of words so that `contains(column, line(word))` finds exactly one of them.
type lines struct{ words *[]string }

func line(word string) string { return "\n" + word + "\n" }

func (l lines) Value() (driver.Value, error) { return line(strings.Join(*l.words, "\n")), nil }

func (l lines) Scan(source any) error {
	var stored sql.NullString
	err := stored.Scan(source)
	if words := strings.Trim(stored.String, "\n"); words != "" {
		*l.words = strings.Split(words, "\n")
	}
	return err
}

// repeated spares decoding a column again while it has the text that it had in the row before. Such
// rows share the value.
type repeated[T any] struct {
	text  string
	value T
}

// into is the scanner that fills a target, for rows whose column is never empty.
func (r *repeated[T]) into(target *T, scanner sql.Scanner) scanFunc {
	return func(source any) error {
		var stored sql.NullString
		if err := stored.Scan(source); err != nil || stored.String == r.text {
			*target = r.value
			return err
		}
		err := scanner.Scan(source)
		r.text, r.value = stored.String, *target
		return err
	}
}

type scanFunc func(source any) error

func (scan scanFunc) Scan(source any) error { return scan(source) }

// unlessNull is a field that NULL leaves as it is.
func unlessNull(field any) any {
	return scanFunc(func(source any) error {
		if source == nil {
			return nil
		}
		switch field := field.(type) {
		case *string:
			return scanPlain(field, source)
		case *int:
			return scanPlain(field, source)
		case *bool:
			return scanPlain(field, source)
		}
		return field.(sql.Scanner).Scan(source)
	})
}

func scanPlain[T any](field *T, source any) error {
	var stored sql.Null[T]
	err := stored.Scan(source)
	*field = stored.V
	return err
}
