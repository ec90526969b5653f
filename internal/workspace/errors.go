package workspace

import (
	"context"
	"database/sql/driver"
	"errors"
	"net"
	"net/http"
	"regexp"
	"slices"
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
	lostSession  = regexp.MustCompile(`(?i)Invalid SessionHandle|thrift: invalid handle`)
	sqlState     = regexp.MustCompile(`SQLSTATE: (\w{5})`)
	// sparkError is a statement's error from its class on, less the plan or stack that may follow.
	sparkError = regexp.MustCompile(`(?s)\[([A-Z_][A-Z0-9_.]+)\] (.*?)(?:\s*SQLSTATE|\n\s*at |$)`)
)

// errorClasses gives the kind of the failures that are not a statement's own fault, by the start of
// their SQLSTATE or of their class.
var errorClasses = []struct {
	kind     error
	prefixes []string
}{
	{rules.ErrForbidden, []string{"42501", "INSUFFICIENT_PERMISSIONS", "PERMISSION_DENIED", "UNAUTHORIZED_ACCESS"}},
	{rules.ErrNotFound, []string{"42P01", "TABLE_OR_VIEW_NOT_FOUND", "SCHEMA_NOT_FOUND", "NO_SUCH_CATALOG", "CATALOG_NOT_FOUND"}},
	{rules.ErrConflict, []string{"2D521", "DELTA_CONCURRENT_", "DELTA_METADATA_CHANGED", "DELTA_PROTOCOL_CHANGED", "TABLE_OR_VIEW_ALREADY_EXISTS", "DELTA_CREATE_TABLE_WITH_NON_EMPTY_LOCATION"}},
	{rules.ErrBusy, []string{"XX", "08", "53", "57", "58", "INTERNAL_ERROR", "FAILED_READ_FILE"}},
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
		return explainWarehouse(status, err.Error())
	}
	if lostSession.MatchString(err.Error()) {
		return driver.ErrBadConn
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

// explainWarehouse keeps a refusal of the warehouse itself from being taken for one of a table.
func explainWarehouse(status int, text string) error {
	if err := explainStatus(status, text); errors.Is(err, rules.ErrNotSignedIn) || errors.Is(err, rules.ErrBusy) {
		return err
	}
	return rules.Errorf(rules.ErrBusy, "The SQL warehouse cannot be used (status %d). That takes CAN USE on a warehouse that exists and, in an app, the scope sql.", status)
}

func explainStatement(err error) error {
	var class, state string
	failed, wasRun := errors.AsType[dbsqlerr.DBExecutionError](err)
	_, message, isError := strings.Cut(err.Error(), "ERROR_STATE: ")
	if found := sqlState.FindStringSubmatch(err.Error()); found != nil {
		state = found[1]
	} else if wasRun {
		state = failed.SqlState()
	}
	switch found := sparkError.FindStringSubmatch(err.Error()); {
	case found != nil:
		class, message = found[1], "["+found[1]+"] "+found[2]
	case !wasRun:
		return err
	case !isError:
		return rules.Errorf(rules.ErrBusy, "The SQL warehouse could not finish: %v", err)
	default:
		message, _, _ = strings.Cut(message, "\n")
		class = message
	}
	for _, known := range errorClasses {
		if slices.ContainsFunc(known.prefixes, func(prefix string) bool { return strings.HasPrefix(class, prefix) || strings.HasPrefix(state, prefix) }) {
			return rules.Errorf(known.kind, "%s", message)
		}
	}
	return rules.Errorf(rules.ErrInvalid, "%s", message)
}

// LacksScope reports whether a refusal is about the app's scopes, and not about someone's grants.
func LacksScope(err error) bool {
	return errors.Is(err, rules.ErrForbidden) && missingScope.MatchString(err.Error())
}

var missingScope = regexp.MustCompile(`(?i)invalid scope|required scopes?\b`)
