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
