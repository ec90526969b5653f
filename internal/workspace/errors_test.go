package workspace

import (
	"database/sql/driver"
	"errors"
	"strings"
	"testing"

	"dqstudio/rules"
)

func TestOnlyAStatementsOwnFaultIsInvalid(t *testing.T) {
	for text, want := range map[string]error{
		"[DIVIDE_BY_ZERO] Division by zero. SQLSTATE: 22012\n== SQL ==\nSELECT secret":   rules.ErrInvalid,
		"[SOME_NEW_CLASS] User does not have SELECT. SQLSTATE: 42501":                    rules.ErrForbidden,
		"io.delta.X: [DELTA_CONCURRENT_APPEND.ROW_LEVEL_CHANGES] Files were added.":      rules.ErrConflict,
		"[FAILED_READ_FILE.NO_HINT] Error while reading a file. SQLSTATE: KD001":         rules.ErrBusy,
		"[TABLE_OR_VIEW_NOT_FOUND] No table. SQLSTATE: 42P01; line 1\n'Project [secret]": rules.ErrNotFound,
		"Invalid access token.: unexpected HTTP status 403 Forbidden":                    rules.ErrNotSignedIn,
		"unexpected HTTP status 403 Forbidden":                                           rules.ErrBusy,
		"unexpected HTTP status 400 Bad Request":                                         rules.ErrBusy,
		"Invalid SessionHandle: SessionHandle [01ef]":                                    driver.ErrBadConn,
	} {
		if got := Explain(t.Context(), errors.New(text)); !errors.Is(got, want) || strings.Contains(got.Error(), "secret") {
			t.Errorf("%q is %q, want %v", text, got, want)
		}
	}
}
