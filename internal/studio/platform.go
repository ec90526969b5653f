package studio

import (
	"context"
	"slices"

	"dqstudio/internal/warehouse"
	"dqstudio/internal/workspace"
	"dqstudio/rules"
)

// Platform is the Databricks App that the studio runs as. It needs no store, so it can say why there is none.
type Platform struct {
	Workspace    *workspace.Workspace
	Installation workspace.Installation
	AdminGroup   string
}

// WithToken makes a request act as the person whose token the platform forwarded.
func (p *Platform) WithToken(ctx context.Context, token string) context.Context {
	return warehouse.AsUser(ctx, token)
}

// Person asks the workspace whose token the context holds. No other header is trusted.
func (p *Platform) Person(ctx context.Context) (rules.Person, error) { return p.Workspace.Person(ctx) }

// FirstAdmin is the caller as they stand before any mapping can be read.
func (p *Platform) FirstAdmin(ctx context.Context) (rules.Caller, error) {
	person, err := p.Person(ctx)
	return rules.NewCaller(person, nil, p.AdminGroup), err
}

// WarehouseStarting reports whether statements are waiting for the warehouse to start.
func (p *Platform) WarehouseStarting(ctx context.Context) bool {
	return p.Workspace.WarehouseStarting(ctx)
}

// Checks tries each grant and scope that the app needs.
func (p *Platform) Checks(ctx context.Context, caller rules.Caller) ([]rules.SetupCheck, error) {
	if err := caller.RequireAdmin(); err != nil {
		return nil, err
	}
	return p.Workspace.Inspect(ctx, p.Installation)
}

// Groups searches the workspace's groups, to map them.
func (p *Platform) Groups(ctx context.Context, caller rules.Caller, containing string) ([]string, error) {
	const most = 50
	if err := caller.RequireAdmin(); err != nil {
		return nil, err
	}
	found, err := p.Workspace.Groups(ctx, containing, most)
	slices.Sort(found)
	return found, err
}
