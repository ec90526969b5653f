package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"dqstudio/handlers"
	"dqstudio/internal/export"
	"dqstudio/internal/studio"
	"dqstudio/internal/warehouse"
	"dqstudio/internal/warehouse/databricks"
	"dqstudio/internal/workspace"
	"dqstudio/store"
)

// appFlags apply inside a Databricks App.
type appFlags struct {
	databricksState
	ExportVolume string `env:"DQX_EXPORT_VOLUME" placeholder:"PATH" help:"The volume that is offered for exports, as /Volumes/CATALOG/SCHEMA/NAME."`
}

// insideApp reports whether the platform started this process, and so stands before its port.
func insideApp() bool {
	return os.Getenv("DATABRICKS_APP_NAME") != "" && os.Getenv("DATABRICKS_APP_PORT") != ""
}

const retryStoreAfter = 10 * time.Second

// runAsApp listens at once. Until the store is open, it says so, or tells an admin what is missing.
func (s serveCommand) runAsApp(ctx context.Context, terminal console) error {
	if s.Demo || s.State != defaultState || s.Tables != "" || len(s.Source) > 0 || s.OIDC.Issuer != "" {
		return errors.New("a Databricks App reads Unity Catalog, and signs people in through the workspace: leave out --demo, --state, --tables, --source and --oidc-issuer")
	}
	platform, err := s.App.platform(s.AdminGroup)
	if err != nil {
		return err
	}
	defer platform.Workspace.Close()
	listener, err := net.Listen("tcp", ":"+os.Getenv("DATABRICKS_APP_PORT"))
	if err != nil {
		return err
	}
	var trouble atomic.Pointer[error]
	var handler atomic.Pointer[http.Handler]
	trouble.Store(new(error))
	handler.Store(new(handlers.Preparing(platform, func() error { return *trouble.Load() })))
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	served := make(chan error, 1)
	go func() {
		defer stop()
		served <- serveUntilDone(ctx, listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (*handler.Load()).ServeHTTP(w, r) }))
	}()

	stored := s.App.keepOpening(ctx, platform.Workspace, func(err error) { trouble.Store(&err) })
	if stored == nil {
		return <-served
	}
	defer stored.Close()
	engine := databricks.New(platform.Workspace, databricks.Config{Own: platform.Installation.Schema, QueryTimeout: s.QueryTimeout, ColumnsLife: columnsLife})
	config := studio.Config{Platform: platform, Workspace: platform.Workspace, Engines: map[string]warehouse.Engine{studio.AnyCatalog: databricks.Governed{Engine: engine}}}
	config.Exports = export.Places{Workspace: platform.Workspace, Volume: s.App.ExportVolume, Getenv: os.Getenv}
	site := strings.TrimSuffix(os.Getenv("DATABRICKS_APP_URL"), "/")
	app, closeApp, err := s.startStudio(ctx, config, stored, site)
	if err != nil {
		return err
	}
	defer closeApp()
	public, _ := url.Parse(site) // without one, links are relative
	handler.Store(new(http.Handler(handlers.New(handlers.Config{Studio: app, PublicURL: public, RateLimit: s.RateLimit}))))
	fmt.Fprintln(terminal.out, "DQ Studio is at", site)
	return <-served
}

// platform also takes the catalog from the volume, since a listing can ask for a volume and not for a catalog.
func (f *appFlags) platform(adminGroup string) (*studio.Platform, error) {
	if parts := strings.Split(f.ExportVolume, "/"); len(parts) >= 5 && f.Catalog == "" {
		f.Catalog = parts[2]
	}
	connection, err := workspace.New(workspace.Config{PerUser: true, WarehouseID: os.Getenv("DATABRICKS_SQL_WAREHOUSE_ID")})
	if err != nil {
		return nil, err
	}
	return &studio.Platform{Workspace: connection, AdminGroup: adminGroup, Installation: workspace.Installation{
		Name: os.Getenv("DATABRICKS_APP_NAME"), Schema: f.schema(), Volume: f.ExportVolume,
		LakebaseEndpoint: unlessOff(f.LakebaseEndpoint), LakebaseDatabase: f.database(), ModelEndpoint: unlessOff(os.Getenv("DQX_LLM_ENDPOINT")),
	}}, nil
}

// keepOpening tries until the store opens. It returns nil if the context ends first.
func (f *appFlags) keepOpening(ctx context.Context, connection *workspace.Workspace, failed func(error)) *store.Store {
	for {
		stored, err := f.open(ctx, connection)
		if err == nil || ctx.Err() != nil {
			return stored
		}
		slog.ErrorContext(ctx, "the studio's tables cannot be opened: see the app's page", "error", err)
		failed(err)
		select {
		case <-ctx.Done():
		case <-time.After(retryStoreAfter):
		}
	}
}
