package workspace

import (
	"context"
	"time"

	sqlapi "github.com/databricks/databricks-sdk-go/service/sql"

	"dqstudio/rules"
)

const (
	// patience is how long a statement may take before the warehouse is asked whether it is up. A
	// serverless one starts within it.
	patience  = 8 * time.Second
	stateLife = 2 * time.Second
	// hurry is the longest deadline that marks a caller as a request, which cannot wait for a start.
	hurry = 2 * time.Minute
)

// WarehouseStarting reports whether statements are being held up by a warehouse that is not up yet.
// It costs nothing while statements are prompt.
func (w *Workspace) WarehouseStarting(ctx context.Context) bool {
	return w.delayed.Load() > 0 && w.warehouseIsDown(ctx)
}

func (w *Workspace) warehouseIsDown(ctx context.Context) bool {
	state, _ := Remember(ctx, w.app, "warehouse", stateLife, func(ctx context.Context) (sqlapi.State, error) {
		found, err := sqlapi.NewWarehouses(w.app.API).Get(ctx, sqlapi.GetWarehouseRequest{Id: w.config.WarehouseID})
		return found.State, err
	})
	return state == sqlapi.StateStarting || state == sqlapi.StateStopped || state == sqlapi.StateStopping
}

// watch counts a call to the warehouse as delayed once it is. A caller with a near deadline is then
// told if the warehouse is starting, rather than left to run out of time. Call answered when the call
// returns, and release when its context is no longer needed.
func (w *Workspace) watch(parent context.Context) (ctx context.Context, answered, release func()) {
	ctx, cancel := context.WithCancelCause(parent)
	waiting, stopWaiting := context.WithCancel(ctx)
	timer := time.AfterFunc(patience, func() {
		w.delayed.Add(1)
		defer w.delayed.Add(-1)
		if inHurry(ctx) && w.warehouseIsDown(waiting) {
			cancel(rules.ErrWarehouseStarting)
		}
		<-waiting.Done()
	})
	return ctx, func() { timer.Stop(); stopWaiting() }, func() { cancel(nil) }
}

func inHurry(ctx context.Context) bool {
	deadline, ok := ctx.Deadline()
	return ok && time.Until(deadline) <= hurry
}
