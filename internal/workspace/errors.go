package workspace

import (
	"context"
	"database/sql/driver"
	"errors"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/databricks/databricks-sdk-go/apierr"
	"github.com/databricks/databricks-sdk-go/httpclient"
	dbsqlerr "github.com/databricks/databricks-sql-go/errors"

	"dqstudio/rules"
)

var (
	// driverStatus finds an HTTP status, which the driver gives only as text.
	driverStatus = regexp.MustCompile(`unexpected HTTP status (\d{3})`)
	// sparkError is a statement's error from its class on, less the plan or stack that may follow.
	sparkError = regexp.MustCompile(`(?s)\[([A-Z_][A-Z0-9_.]+)\] (.*?)(?:\s*SQLSTATE|\n\s*at |$)`)
)

// errorClasses gives the kind of the failures that are not a statement's own fault, by prefix.
var errorClasses = []struct {
	kind     error
	prefixes []string
}{
	{rules.ErrForbidden, []string{"INSUFFICIENT_PERMISSIONS", "PERMISSION_DENIED", "UNAUTHORIZED_ACCESS"}},
	{rules.ErrNotFound, []string{"TABLE_OR_VIEW_NOT_FOUND", "SCHEMA_NOT_FOUND", "NO_SUCH_CATALOG", "CATALOG_NOT_FOUND", "DELTA_TABLE_NOT_FOUND"}},
	{rules.ErrConflict, []string{"DELTA_CONCURRENT_", "DELTA_METADATA_CHANGED", "DELTA_PROTOCOL_CHANGED", "TABLE_OR_VIEW_ALREADY_EXISTS", "DELTA_CREATE_TABLE_WITH_NON_EMPTY_LOCATION"}},
}

// Explain words an error of the SDK or the driver for a user. A write that lost to another is a
// rules.ErrConflict, and may be tried again.
func Explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	} else if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if _, explained := errors.AsType[*rules.Error](err); explained || errors.Is(err, driver.ErrBadConn) {
		return err // database/sql tries another session after a bad one
	}
	if refused, ok := errors.AsType[*apierr.APIError](err); ok {
		return explainStatus(refused.StatusCode, refused.Message)
	}
	if refused, ok := errors.AsType[*httpclient.HttpError](err); ok && refused.StatusCode < http.StatusInternalServerError {
		return rules.Errorf(rules.ErrBusy, "Databricks refused the studio's own credentials (status %d).", refused.StatusCode)
	}
	if found := driverStatus.FindStringSubmatch(err.Error()); found != nil {
		status, _ := strconv.Atoi(found[1])
		return explainStatus(status, "The SQL warehouse cannot be used. That takes CAN USE on a warehouse that exists and, in an app, the scope sql.")
	}
	if failed, ok := errors.AsType[net.Error](err); ok {
		return rules.Errorf(rules.ErrBusy, "Databricks cannot be reached: %v", failed)
	}
	return explainStatement(err)
}

func explainStatus(status int, message string) error {
	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden && invalidToken.MatchString(message):
		return rules.Errorf(rules.ErrNotSignedIn, "The Databricks sign-in has expired or is not valid. Reload the page, or get a new token.")
	case status == http.StatusForbidden:
		return rules.Errorf(rules.ErrForbidden, "Databricks refused this. %s", message)
	case status == http.StatusNotFound:
		return rules.Errorf(rules.ErrNotFound, "%s", message)
	case status == http.StatusTooManyRequests:
		return rules.Errorf(rules.ErrBusy, "Databricks is limiting the rate of requests. Try again in a minute.")
	case status >= http.StatusInternalServerError:
		return rules.Errorf(rules.ErrBusy, "Databricks is not available at the moment (status %d). Try again in a minute.", status)
	}
	return rules.Errorf(rules.ErrInvalid, "Databricks refused this. %s", message)
}

var invalidToken = regexp.MustCompile(`(?i)invalid (access )?token|token (is|has) expired`)

func explainStatement(err error) error {
	text := err.Error()
	if found := sparkError.FindStringSubmatch(text); found != nil {
		text = "[" + found[1] + "] " + found[2]
	} else if _, failed := errors.AsType[dbsqlerr.DBExecutionError](err); !failed {
		return err
	} else if _, message, ok := strings.Cut(text, "_STATE: "); ok {
		text, _, _ = strings.Cut(message, "\n")
	} else {
		return rules.Errorf(rules.ErrBusy, "The SQL warehouse could not finish: %s", text)
	}
	for _, class := range errorClasses {
		for _, prefix := range class.prefixes {
			if strings.HasPrefix(strings.TrimPrefix(text, "["), prefix) {
				return rules.Errorf(class.kind, "%s", text)
			}
		}
	}
	return rules.Errorf(rules.ErrInvalid, "%s", text)
}

// LacksScope reports whether a refusal is about the app's scopes, and not about someone's grants.
func LacksScope(err error) bool {
	return errors.Is(err, rules.ErrForbidden) && missingScope.MatchString(err.Error())
}

var missingScope = regexp.MustCompile(`(?i)invalid scope|required scopes?\b`)
