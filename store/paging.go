package store

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"strconv"
	"time"

	"dqstudio/rules"
)

// position is a row's place in a list's order. A cursor is the position of a page's last row, so a
// late page costs what the first does, and rows added meanwhile shift nothing.
type position struct {
	Group string `json:"g,omitempty"`
	At    int64  `json:"t"`
	ID    string `json:"i"`
}

func positionAt(at time.Time, id string) position { return position{At: at.UnixMicro(), ID: id} }

func parseCursor(cursor string) (position, error) {
	var last position
	data, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil || json.Unmarshal(data, &last) != nil {
		return last, rules.ErrBadCursor
	}
	return last, nil
}

// newestFirst reads a page of a table, under an alias, in the order of a time column.
func (t table[T]) newestFirst(ctx context.Context, db database, alias string, w where, column string, paging rules.Paging, positionOf func(T) position) (rules.Page[T], error) {
	if paging.Cursor != "" {
		last, err := parseCursor(paging.Cursor)
		if err != nil {
			return rules.Page[T]{}, err
		}
		w.and(column+" <= ? AND ("+column+" < ? OR id < ?)", last.At, last.At, last.ID)
	}
	order := " ORDER BY " + column + " DESC, id DESC" + limit(paging)
	if db.guesses && paging.Limit > 0 {
		w = w.steered("SELECT id, "+column+" FROM "+t.name+" "+alias, order)
	}
	found, err := t.read(ctx, db, alias+w.String()+order, w.args...)
	return pageOf(found, paging, positionOf), err
}

// inOrder reads a page of a table in the order of a text column, and then of a text that tells all rows apart.
func (t table[T]) inOrder(ctx context.Context, db database, w where, column, then string, paging rules.Paging, positionOf func(T) position) (rules.Page[T], error) {
	if paging.Cursor != "" {
		last, err := parseCursor(paging.Cursor)
		if err != nil {
			return rules.Page[T]{}, err
		}
		w.and(column+" >= ? AND ("+column+" > ? OR "+then+" > ?)", last.Group, last.Group, last.ID)
	}
	found, err := t.read(ctx, db, w.String()+" ORDER BY "+column+", "+then+limit(paging), w.args...)
	return pageOf(found, paging, positionOf), err
}

// limit asks for one row more than the page, to learn whether another follows.
func limit(paging rules.Paging) string {
	if paging.Limit == 0 {
		return ""
	}
	return " LIMIT " + strconv.Itoa(paging.Limit+1)
}

func pageOf[T any](items []T, paging rules.Paging, positionOf func(T) position) rules.Page[T] {
	if paging.Limit == 0 || len(items) <= paging.Limit {
		return rules.Page[T]{Items: items}
	}
	items = items[:paging.Limit]
	last, _ := json.Marshal(positionOf(items[len(items)-1])) // strings and numbers cannot fail
	return rules.Page[T]{Items: items, Next: base64.RawURLEncoding.EncodeToString(last)}
}
