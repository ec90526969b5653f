package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"

	"github.com/databricks/databricks-sdk-go/service/catalog"
	"github.com/databricks/databricks-sdk-go/service/files"
	"github.com/databricks/databricks-sdk-go/service/postgres"
	"github.com/jackc/pgx/v5"

	"dqstudio/rules"
)

// UserScopes are what an app asks of each user's token.
var UserScopes = []string{"sql", "catalog.catalogs:read", "catalog.schemas:read", "catalog.tables:read", "files.files", "postgres"}

// Installation is what an app has been given. Only Name and Schema must be set.
type Installation struct {
	Name   string
	Schema rules.Scope
	// Volume is the path of the volume for exports.
	Volume                             string
	LakebaseEndpoint, LakebaseDatabase string
	ModelEndpoint                      string
}

type trial struct {
	rules.SetupCheck
	try func() error
}

// Inspect tries all that the app needs, as the context's user and as itself.
func (w *Workspace) Inspect(ctx context.Context, app Installation) ([]rules.SetupCheck, error) {
	user, err := w.As(ctx)
	if err != nil {
		return nil, err
	}
	trials := append(w.appTrials(ctx, app), w.userTrials(ctx, app, user)...)
	checks := make([]rules.SetupCheck, len(trials))
	var trying sync.WaitGroup
	for i, one := range trials {
		trying.Go(func() {
			checks[i] = rules.SetupCheck{Title: one.Title, OfUser: one.OfUser, Optional: one.Optional}
			if err := Explain(ctx, one.try()); errors.Is(err, errNoWarehouse) {
				checks[i].Trouble = err.Error() // no grant mends a setting
			} else if err != nil {
				checks[i].Trouble, checks[i].Advice, checks[i].Fix = err.Error(), one.Advice, one.Fix
			}
		})
	}
	trying.Wait()
	return checks, nil
}

const inTerminal = "Run this with the Databricks CLI."

func (w *Workspace) appTrials(ctx context.Context, app Installation) []trial {
	me := Qualified(w.AppName())
	trials := []trial{
		{rules.SetupCheck{Title: "Use the SQL warehouse", Advice: inTerminal, Fix: w.warehouseGrant("service_principal_name", w.AppName())},
			func() error { return w.app.trySQL(ctx) }},
		{rules.SetupCheck{Title: "Keep its own tables in " + app.Schema.String(), Advice: "Have the catalog's owner run this. Whoever has SELECT on the whole catalog could read failing rows here.",
			Fix: fmt.Sprintf("CREATE SCHEMA IF NOT EXISTS %s;\nGRANT USE CATALOG ON CATALOG %s TO %s;\nGRANT USE SCHEMA, CREATE TABLE, SELECT, MODIFY ON SCHEMA %[1]s TO %[3]s;",
				Qualified(app.Schema.Catalog, app.Schema.Schema), Qualified(app.Schema.Catalog), me)},
			func() error { return w.app.trySchema(ctx, app.Schema) }},
		{rules.SetupCheck{Title: "Search the workspace's groups", Optional: true, Advice: "Until it can, type a group's name in full."},
			func() error { _, err := w.Groups(ctx, "", 1); return err }},
	}
	if app.LakebaseEndpoint != "" {
		role := pgx.Identifier{w.AppName()}.Sanitize()
		check := rules.SetupCheck{Title: "Keep its state in Lakebase", Advice: "Run this in the project's SQL editor.",
			Fix: fmt.Sprintf("CREATE EXTENSION IF NOT EXISTS databricks_auth;\nSELECT databricks_create_role('%s', 'SERVICE_PRINCIPAL');\nGRANT CONNECT, CREATE ON DATABASE %s TO %s;",
				w.AppName(), pgx.Identifier{app.LakebaseDatabase}.Sanitize(), role)}
		if !IsLakebaseEndpoint(app.LakebaseEndpoint) {
			check.Advice, check.Fix = "Correct DQX_LAKEBASE_ENDPOINT, and deploy again.", ""
		}
		trials = append(trials, trial{check, func() error { return w.app.tryLakebase(ctx, app) }})
	}
	if app.ModelEndpoint != "" {
		trials = append(trials, trial{rules.SetupCheck{Title: "Ask the model " + app.ModelEndpoint, Optional: true,
			Advice: "Add the serving endpoint to the app's resources, with CAN QUERY."},
			func() error {
				return w.app.API.Do(ctx, http.MethodGet, "/api/2.0/serving-endpoints/"+url.PathEscape(app.ModelEndpoint), nil, nil, nil, nil)
			}})
	}
	return trials
}

func (w *Workspace) userTrials(ctx context.Context, app Installation, user *Principal) []trial {
	scopes, _ := json.Marshal(map[string][]string{"user_api_scopes": UserScopes})
	fix := fmt.Sprintf("databricks apps create-update %s --json '{\"update_mask\": \"user_api_scopes\", \"app\": %s}'\ndatabricks apps stop %[1]s\ndatabricks apps start %[1]s", app.Name, scopes)
	scope := func(title, name string, optional bool, call func() error) trial {
		check := rules.SetupCheck{Title: title + " (the scope " + name + ")", OfUser: true, Optional: optional, Advice: inTerminal + " Each user is then asked to consent again.", Fix: fix}
		return trial{check, func() error {
			if err := Explain(ctx, call()); LacksScope(err) {
				return err
			}
			return nil // any other answer shows that the call was let through
		}}
	}
	return []trial{
		{rules.SetupCheck{Title: "Use the SQL warehouse (the scope sql)", OfUser: true, Advice: inTerminal + " The first line grants the warehouse, and the rest the scope.",
			Fix: w.warehouseGrant("group_name", "users") + "\n" + fix}, func() error { return user.trySQL(ctx) }},
		scope("List catalogs", "catalog.catalogs:read", false, func() error {
			_, err := catalog.NewCatalogs(user.API).List(ctx, catalog.ListCatalogsRequest{MaxResults: 1}).Next(ctx)
			return err
		}),
		scope("List schemas", "catalog.schemas:read", false, func() error { return user.findSchema(ctx, app.Schema) }),
		scope("List tables", "catalog.tables:read", false, func() error {
			_, err := catalog.NewTables(user.API).ListSummaries(ctx, catalog.ListSummariesRequest{CatalogName: app.Schema.Catalog, MaxResults: 1}).Next(ctx)
			return err
		}),
		scope("Export to a volume", "files.files", true, func() error {
			_, err := files.NewFiles(user.API).GetMetadata(ctx, files.GetMetadataRequest{FilePath: "/Volumes/" + app.Schema.Catalog + "/" + app.Schema.Schema + "/exports/none.yml"})
			return err
		}),
		scope("Export to Lakebase", "postgres", true, func() error {
			_, err := postgres.NewPostgres(user.API).GetEndpoint(ctx, postgres.GetEndpointRequest{Name: "projects/none/branches/none/endpoints/none"})
			return err
		}),
	}
}

func (w *Workspace) warehouseGrant(kind, name string) string {
	return fmt.Sprintf(`databricks warehouses update-permissions %s --json '{"access_control_list": [{%q: %q, "permission_level": "CAN_USE"}]}'`, w.config.WarehouseID, kind, name)
}

func (p *Principal) trySQL(ctx context.Context) error {
	_, err := p.SQL.ExecContext(ctx, "SELECT 1")
	return err
}

func (p *Principal) findSchema(ctx context.Context, schema rules.Scope) error {
	_, err := catalog.NewSchemas(p.API).Get(ctx, catalog.GetSchemaRequest{FullName: url.PathEscape(schema.Catalog + "." + schema.Schema)})
	return Explain(ctx, err)
}

// trySchema makes a write that changes nothing, to the table that is made first.
func (p *Principal) trySchema(ctx context.Context, schema rules.Scope) error {
	if err := p.findSchema(ctx, schema); err != nil {
		return err
	}
	_, err := p.SQL.ExecContext(ctx, "DELETE FROM "+Qualified(schema.Catalog, schema.Schema, "dq_migrations")+" WHERE false")
	return err
}

func (p *Principal) tryLakebase(ctx context.Context, app Installation) error {
	conn, err := p.ConnectLakebase(ctx, app.LakebaseEndpoint, app.LakebaseDatabase)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	var may bool
	err = conn.QueryRow(ctx, "SELECT has_database_privilege(current_database(), 'CREATE') OR EXISTS (SELECT FROM pg_tables WHERE tablename = 'dq_migrations')").Scan(&may)
	if err == nil && !may {
		err = rules.Errorf(rules.ErrForbidden, "The app's role may not make a schema in the database %s.", app.LakebaseDatabase)
	}
	return err
}
