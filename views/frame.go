// Package views holds the pages, as templ components.
package views

import (
	"context"
	"time"

	"dqstudio/rules"
)

// Frame is what every page needs to know about the request.
type Frame struct {
	Caller rules.Caller
	Path   string
	// Theme is "light", "dark" or "" for the system's.
	Theme        string
	Zone         *time.Location
	AssetVersion string
	// Attention counts the reviews that wait on the caller and the changes that came back to them.
	Attention int
	// CountsLater is set where the store is slow, so that a page does not wait for its badges.
	CountsLater bool
	// InApp is set inside a Databricks App.
	InApp bool
	// HasModel is set if descriptions go to a language model.
	HasModel bool
	Flash    Flash
	// Personas are the demo's sample roles; nil outside the demo.
	Personas []rules.Person
}

// Flash is a message about what the last request did.
type Flash struct {
	Text    string
	Trouble bool
}

type frameKey struct{}

// WithFrame gives the components below it their frame.
func WithFrame(ctx context.Context, frame Frame) context.Context {
	return context.WithValue(ctx, frameKey{}, frame)
}

func frameOf(ctx context.Context) Frame {
	frame, _ := ctx.Value(frameKey{}).(Frame)
	return frame
}

// can and canSomewhere decide only what to offer. The studio decides what is allowed.
func can(ctx context.Context, permission rules.Permission, in rules.Scope) bool {
	return frameOf(ctx).Caller.Can(permission, in)
}

func canSomewhere(ctx context.Context, permission rules.Permission) bool {
	return frameOf(ctx).Caller.CanSomewhere(permission)
}

func asset(ctx context.Context, name string) string {
	return "/static/" + frameOf(ctx).AssetVersion + "/" + name
}

type crumb struct{ label, url string }

func tableCrumbs(name rules.TableName) []crumb {
	if name.IsCrossTable() {
		return []crumb{{crossTableTitle, crossTableURL}}
	}
	return []crumb{{"Tables", "/tables"}, {name.Scope().String(), schemaURL(name.Scope())}, {name.Table, TableURL(name)}}
}
