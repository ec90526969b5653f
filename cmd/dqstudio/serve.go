package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"dqstudio/handlers"
	"dqstudio/internal/auth"
	"dqstudio/internal/demo"
	"dqstudio/internal/export"
	"dqstudio/internal/studio"
	"dqstudio/store"
)

type serveCommand struct {
	Addr string `env:"DQX_ADDR" default:"127.0.0.1:8080" help:"The address to listen on."`
	stateFlags
	engineFlags
	monitoringFlags
	logFlags
	Model modelFlags `embed:"" group:"A language model, for plain language"`
	contractFlags
	ExportDir  string   `env:"DQX_EXPORT_DIR" placeholder:"DIR" help:"The folder within which export targets write files (default: exports, beside the uploads)."`
	Demo       bool     `env:"DQX_DEMO" help:"Serve sample tables, rules and roles, which are forgotten at exit."`
	PublicURL  *url.URL `name:"public-url" env:"DQX_PUBLIC_URL" placeholder:"URL" help:"The address that people use, if the studio is behind a proxy or has a host name."`
	RateLimit  int      `env:"DQX_RATE_LIMIT" default:"30000" placeholder:"N" help:"How many requests one caller may make in a minute (default: ${default}). An address may fail to sign in a hundredth as often. 0 is no limit."`
	AdminGroup string   `env:"DQX_ADMIN_GROUP" default:"admins" help:"The group whose members are always admins."`
	Admin      string   `env:"DQX_ADMIN" default:"admin@localhost" help:"Whom the sign-in link that is printed at start is for."`
	OIDC       struct {
		Issuer      string   `env:"DQX_OIDC_ISSUER" placeholder:"URL" help:"Sign people in with this OpenID Connect provider instead of with links. The client's secret goes in DQX_OIDC_CLIENT_SECRET."`
		ClientID    string   `name:"client-id" env:"DQX_OIDC_CLIENT_ID" placeholder:"ID" help:"The studio's client id at the provider."`
		Scopes      []string `env:"DQX_OIDC_SCOPES" default:"email,profile" help:"What to ask for besides openid. Some providers need groups here too."`
		GroupsClaim string   `env:"DQX_OIDC_GROUPS_CLAIM" default:"groups" help:"The claim of the ID token that lists a person's groups."`
	} `embed:"" prefix:"oidc-"`
	App appFlags `embed:"" group:"Inside a Databricks App"`
}

func (s serveCommand) Run(ctx context.Context, terminal console) error {
	s.startLog()
	if insideApp() {
		return s.runAsApp(ctx, terminal)
	}
	listener, err := net.Listen("tcp", s.Addr)
	if err != nil {
		return fmt.Errorf("%w (choose another address with --addr)", err)
	}
	defer listener.Close()
	site, err := s.site(listener.Addr().(*net.TCPAddr))
	if err != nil {
		return err
	}
	if s.Demo {
		folder, err := s.useDemoFolder(terminal)
		defer os.RemoveAll(folder)
		if err != nil {
			return err
		}
	}
	stored, err := openState(ctx, s.State)
	if err != nil {
		return err
	}
	defer stored.Close()
	engines, err := s.openEngines(ctx, s.State)
	if err != nil {
		return err
	}
	defer engines.close()
	places := export.Places{Workspace: engines.workspace, Folder: cmp.Or(s.ExportDir, filepath.Join(localFolder(s.State), "exports")), Getenv: os.Getenv}
	app, closeApp, err := s.startStudio(ctx, studio.Config{Engines: engines.byCatalog, UploadDir: engines.uploadDir, Exports: places}, stored, site)
	if err != nil {
		return err
	}
	defer closeApp()

	hostname, _ := os.Hostname()
	listenName, _, _ := net.SplitHostPort(s.Addr)
	config := handlers.Config{Studio: app, PublicURL: s.PublicURL, Hosts: []string{listenName, hostname}, RateLimit: s.RateLimit}
	advice, err := s.setUpSignIn(ctx, &config, site)
	if err != nil {
		return err
	}
	fmt.Fprintf(terminal.out, "DQ Studio is at %s\n%s", site, advice)
	return serveUntilDone(ctx, listener, handlers.New(config))
}

// site returns the address that people are told to open.
func (s *serveCommand) site(bound *net.TCPAddr) (string, error) {
	switch public := s.PublicURL; {
	case s.Demo && (!bound.IP.IsLoopback() || public != nil):
		return "", errors.New("the demo has no sign-in, so it listens only on this machine: use --addr 127.0.0.1:PORT, and no --public-url")
	case public == nil && bound.IP.IsUnspecified():
		return fmt.Sprintf("http://localhost:%d", bound.Port), nil
	case public == nil:
		return "http://" + bound.String(), nil
	case public.Scheme != "http" && public.Scheme != "https", public.Host == "", strings.Trim(public.Path, "/") != "":
		return "", errors.New("--public-url is a site without a path, such as https://dq.example.com")
	}
	s.PublicURL = &url.URL{Scheme: s.PublicURL.Scheme, Host: s.PublicURL.Host}
	return s.PublicURL.String(), nil
}

// startStudio completes a configuration that has its engines, and starts the background work.
func (s serveCommand) startStudio(ctx context.Context, config studio.Config, stored *store.Store, site string) (_ *studio.Studio, stop func(), err error) {
	config.State, config.Results, config.AdminGroup = stored.State, stored.Results, s.AdminGroup
	config.Model, err = s.Model.model(config.Workspace)
	kit, kitErr := s.kit()
	config.Contracts = s.contractConfig(kit)
	if err := errors.Join(err, kitErr, s.configureMonitoring(&config, site)); err != nil {
		return nil, nil, err
	}
	app := studio.New(config)
	if err := s.startContracts(ctx, app, kit); err != nil {
		app.Close()
		return nil, nil, err
	}
	if s.Demo {
		s.fillDemo(ctx, app)
	}
	stopMonitoring := s.startMonitoring(ctx, app)
	return app, func() {
		stopMonitoring()
		app.Close()
	}, nil
}

// setUpSignIn picks how people get in, and returns what to tell whoever started the studio.
func (s serveCommand) setUpSignIn(ctx context.Context, config *handlers.Config, site string) (advice string, err error) {
	switch {
	case s.Demo:
		config.Personas = demo.Personas(config.Studio)
		return "This is the demo. Switch roles at the foot of the sidebar.\n", nil
	case s.OIDC.Issuer != "" && s.OIDC.ClientID == "":
		return "", errors.New("--oidc-issuer needs --oidc-client-id")
	case s.OIDC.Issuer != "":
		config.OIDC, err = auth.NewOIDC(ctx, auth.OIDCConfig{
			Issuer: s.OIDC.Issuer, ClientID: s.OIDC.ClientID, ClientSecret: os.Getenv("DQX_OIDC_CLIENT_SECRET"),
			RedirectURL: site + handlers.CallbackPath, Scopes: s.OIDC.Scopes, GroupsClaim: s.OIDC.GroupsClaim,
		})
		return "", err
	}
	secret, err := config.Studio.Access.FirstAdminLink(ctx, s.Admin)
	if secret == "" {
		return "", err
	}
	return fmt.Sprintf("Sign in as %s, once and within an hour: %s\n", s.Admin, site+handlers.LinkPath+secret), err
}
