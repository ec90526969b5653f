package workspace

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"regexp"
	"time"

	"github.com/databricks/databricks-sdk-go/service/postgres"
	"github.com/jackc/pgx/v5"

	"dqstudio/rules"
)

const (
	// DefaultLakebaseDatabase is the database that a new project has.
	DefaultLakebaseDatabase = "databricks_postgres"
	// wakeLimit leaves an endpoint that has scaled to zero the time to start.
	wakeLimit = time.Minute
)

var endpointName = regexp.MustCompile(`^projects/[\w-]+/branches/[\w-]+/endpoints/[\w-]+$`)

// IsLakebaseEndpoint reports whether text names one, as projects/P/branches/B/endpoints/E.
func IsLakebaseEndpoint(text string) bool { return endpointName.MatchString(text) }

// Lakebase returns how the identity connects to an endpoint. Call logIn on a copy of the
// configuration before each connection: it supplies a fresh password, which is checked only then.
func (p *Principal) Lakebase(ctx context.Context, endpoint, database string) (_ *pgx.ConnConfig, logIn func(context.Context, *pgx.ConnConfig) error, _ error) {
	if !IsLakebaseEndpoint(endpoint) {
		return nil, nil, rules.Errorf(rules.ErrInvalid, "A Lakebase endpoint is written projects/P/branches/B/endpoints/E, which %q is not.", endpoint)
	}
	api := postgres.NewPostgres(p.API)
	found, err := api.GetEndpoint(ctx, postgres.GetEndpointRequest{Name: endpoint})
	if err != nil {
		return nil, nil, Explain(ctx, err)
	} else if found.Status == nil || found.Status.Hosts == nil || found.Status.Hosts.Host == "" {
		return nil, nil, rules.Errorf(rules.ErrBusy, "The Lakebase endpoint %s has no address yet.", endpoint)
	}
	me, err := p.account(ctx)
	if err != nil {
		return nil, nil, err
	}
	// A password is a token for the whole workspace, so the server must prove who it is, unless PGSSLMODE says less.
	mode := url.Values{"sslmode": {cmp.Or(os.Getenv("PGSSLMODE"), "verify-full")}}
	address := url.URL{Scheme: "postgres", User: url.User(me.UserName), Host: found.Status.Hosts.Host, Path: database, RawQuery: mode.Encode()}
	config, err := pgx.ParseConfig(address.String())
	if err != nil {
		return nil, nil, err
	}
	config.ConnectTimeout = wakeLimit
	return config, func(ctx context.Context, config *pgx.ConnConfig) error {
		credential, err := api.GenerateDatabaseCredential(ctx, postgres.GenerateDatabaseCredentialRequest{Endpoint: endpoint})
		config.Password = credential.Token
		return Explain(ctx, err)
	}, nil
}

// ConnectLakebase opens one connection as the identity.
func (p *Principal) ConnectLakebase(ctx context.Context, endpoint, database string) (*pgx.Conn, error) {
	config, logIn, err := p.Lakebase(ctx, endpoint, database)
	if err == nil {
		err = logIn(ctx, config)
	}
	if err != nil {
		return nil, err
	}
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, rules.Errorf(rules.ErrForbidden, "Lakebase did not let %s in: %v", config.User, err)
	}
	return conn, nil
}
