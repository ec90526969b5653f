// Package workspace is the connection to a Databricks workspace: its REST API and one SQL warehouse,
// each called as the identity in the context.
package workspace

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/databricks/databricks-sdk-go/client"
	"github.com/databricks/databricks-sdk-go/config"
	"github.com/hashicorp/golang-lru/v2/expirable"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

const (
	// retrySeconds bounds the SDK's retries, which would otherwise outlast a request.
	retrySeconds      = 20
	requestsPerSecond = 40
	mostUsers         = 1000
	// userLife is about how long a forwarded token lasts.
	userLife = time.Hour
)

// Config says which workspace to use. What is left empty comes from the SDK's usual variables and profiles.
type Config struct {
	Host, Profile string
	// WorkspaceID picks one of the workspaces that share a host.
	WorkspaceID, WarehouseID string
	ClientID, ClientSecret   string
	// PerUser makes every call need an identity in its context. Otherwise all use the SDK's credentials.
	PerUser bool
}

// Workspace is safe for concurrent use.
type Workspace struct {
	config    Config
	host      *url.URL
	transport http.RoundTripper
	app       *Principal

	mu    sync.Mutex
	users *expirable.LRU[[sha256.Size]byte, *Principal]
	// delayed counts the statements that the warehouse has been slow to answer.
	delayed atomic.Int64
}

// New reads the credentials. It does not yet try them.
func New(given Config) (*Workspace, error) {
	w := &Workspace{config: given, transport: newTransport()}
	sdk := &config.Config{Host: given.Host, Profile: given.Profile, WorkspaceID: given.WorkspaceID, ClientID: given.ClientID, ClientSecret: given.ClientSecret}
	if given.PerUser {
		sdk.AuthType = "oauth-m2m"
	}
	var err error
	if w.app, err = w.newPrincipal(sdk); err != nil {
		return nil, rules.Errorf(rules.ErrInvalid, "the Databricks credentials cannot be used: %v", err)
	}
	if w.host, err = url.Parse(sdk.CanonicalHostName()); err != nil || w.host.Host == "" {
		return nil, errors.New("no Databricks workspace is named: set DATABRICKS_HOST, or choose a profile")
	}
	w.config.WarehouseID = cmp.Or(given.WarehouseID, sdk.WarehouseID)
	w.users = expirable.NewLRU(mostUsers, func(_ [sha256.Size]byte, gone *Principal) {
		time.AfterFunc(time.Minute, gone.close) // whoever has just looked it up may still start a statement
	}, userLife)
	return w, nil
}

func newTransport() http.RoundTripper {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 32
	return transport
}

// Host is the workspace's address, with its scheme.
func (w *Workspace) Host() string { return w.host.String() }

// WarehouseID names the SQL warehouse.
func (w *Workspace) WarehouseID() string { return w.config.WarehouseID }

// PerUser reports whether people have identities of their own here.
func (w *Workspace) PerUser() bool { return w.config.PerUser }

// App is the studio's own identity.
func (w *Workspace) App() *Principal { return w.app }

// ErrNoToken is the answer to a request that came without its user's token.
var ErrNoToken = rules.Errorf(rules.ErrNotSignedIn, "Databricks did not pass your sign-in on to the studio. "+
	"A workspace admin must turn on user authorization for this app, then stop and start it.")

// As returns the identity that the context names. A missing one never becomes the studio's own.
func (w *Workspace) As(ctx context.Context) (*Principal, error) {
	identity := warehouse.IdentityOf(ctx)
	if identity.App || !w.config.PerUser {
		return w.app, nil
	} else if identity.Token == "" {
		return nil, ErrNoToken
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	key := sha256.Sum256([]byte(identity.Token))
	if known, ok := w.users.Get(key); ok {
		return known, nil
	}
	user, err := w.newPrincipal(&config.Config{
		Host: w.Host(), WorkspaceID: w.app.API.Config.WorkspaceID, Token: identity.Token, AuthType: "pat",
		Loaders:              []config.Loader{noLoader{}},
		HostMetadataResolver: func(context.Context, string) (*config.HostMetadata, error) { return nil, nil },
	})
	if err != nil {
		return nil, fmt.Errorf("make a client for a user: %w", err)
	}
	w.users.Remove(key) // so that an expired entry is closed, and not just replaced
	w.users.Add(key, user)
	return user, nil
}

func (w *Workspace) newPrincipal(sdk *config.Config) (*Principal, error) {
	sdk.HTTPTransport, sdk.RetryTimeoutSeconds, sdk.RateLimitPerSecond = w.transport, retrySeconds, requestsPerSecond
	api, err := client.New(sdk)
	if err != nil {
		return nil, err
	}
	p := &Principal{API: api, workspace: w}
	p.SQL = p.OpenSQL(rules.Scope{})
	return p, nil
}

// noLoader keeps the app's own credentials, which are in the environment, out of a user's client.
type noLoader struct{}

func (noLoader) Name() string                   { return "none" }
func (noLoader) Configure(*config.Config) error { return nil }

// Close ends the warehouse's sessions.
func (w *Workspace) Close() {
	var closing sync.WaitGroup
	for _, p := range append(w.users.Values(), w.app) {
		closing.Go(p.close)
	}
	closing.Wait()
}
