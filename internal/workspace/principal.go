package workspace

import (
	"context"
	"database/sql"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/databricks/databricks-sdk-go/client"
	"github.com/databricks/databricks-sdk-go/listing"
	"github.com/databricks/databricks-sdk-go/service/iam"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// personLife is how long the workspace's word on who holds a token is taken.
const personLife = time.Minute

// Principal is one identity's way into the workspace. Nothing in it is shared with another's.
type Principal struct {
	API *client.DatabricksClient
	// SQL has no default schema.
	SQL       *sql.DB
	workspace *Workspace
	memory    memory
}

func (p *Principal) close() { p.SQL.Close() }

// account asks the workspace who the identity is.
func (p *Principal) account(ctx context.Context) (*iam.User, error) {
	return Remember(ctx, p, "account", personLife, func(ctx context.Context) (*iam.User, error) {
		me, err := iam.NewCurrentUser(p.API).Me(ctx, iam.MeRequest{})
		if err == nil && me.UserName == "" {
			err = rules.Errorf(rules.ErrNotSignedIn, "Databricks did not say who you are.")
		}
		return me, Explain(ctx, err)
	})
}

// Person returns whom the context's token belongs to. A service principal's Email is its client id.
func (w *Workspace) Person(ctx context.Context) (rules.Person, error) {
	p, err := w.As(ctx)
	if err != nil {
		return rules.Person{}, err
	}
	me, err := p.account(ctx)
	if err != nil {
		return rules.Person{}, err
	}
	groups := slices.Sorted(slices.Values(lists.Map(me.Groups, func(group iam.ComplexValue) string { return group.Display })))
	return rules.Person{Email: strings.ToLower(me.UserName), Name: me.DisplayName, Groups: groups}, nil
}

// AppName is what a GRANT calls the studio's own identity.
func (w *Workspace) AppName() string { return w.app.API.Config.ClientID }

var filterEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// Groups returns the first groups whose names hold some text. A user's token may not search them.
func (w *Workspace) Groups(ctx context.Context, containing string, most int) ([]string, error) {
	request := iam.ListGroupsRequest{Attributes: "id,displayName", Count: int64(most)}
	if containing != "" {
		request.Filter = fmt.Sprintf(`displayName co "%s"`, filterEscapes.Replace(containing))
	}
	found, err := listing.ToSliceN(ctx, iam.NewGroupsV2(w.app.API).List(ctx, request), most)
	return lists.Map(found, func(group iam.Group) string { return group.DisplayName }), Explain(ctx, err)
}

// AppClient signs its requests as the studio. It reaches the workspace's own host, and no other.
func (w *Workspace) AppClient() *http.Client {
	return &http.Client{Transport: roundTripper(func(request *http.Request) (*http.Response, error) {
		if request.URL.Scheme != w.host.Scheme || request.URL.Host != w.host.Host {
			return nil, fmt.Errorf("%s is not the workspace", request.URL.Host)
		}
		request = request.Clone(request.Context())
		if err := w.app.API.Config.Authenticate(request); err != nil {
			return nil, Explain(request.Context(), err)
		}
		return w.transport.RoundTrip(request)
	})}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }
