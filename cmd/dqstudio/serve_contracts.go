package main

import (
	"context"

	"dqstudio/internal/studio"
)

type contractFlags struct{}

func (f contractFlags) configureContracts(config *studio.Config) error { return nil }

func (f contractFlags) startContracts(ctx context.Context, app *studio.Studio) error { return nil }
