package studio

import (
	"context"
	"sync/atomic"
	"time"

	"dqstudio/store"
)

var lastTick atomic.Int64

// now never gives the same microsecond twice, so that times alone keep a process's changes in order.
func now() time.Time {
	for {
		last := lastTick.Load()
		if next := max(time.Now().UnixMicro(), last+1); lastTick.CompareAndSwap(last, next) {
			return time.UnixMicro(next).UTC()
		}
	}
}

type clockKey struct{}

// At returns a context in which the studio's clock reads the given time, and runs on from there. The
// demo plays its history that way. Leases keep to the real clock.
func At(ctx context.Context, at time.Time) context.Context {
	return context.WithValue(ctx, clockKey{}, time.Until(at).Round(time.Microsecond))
}

func timeOf(ctx context.Context) time.Time {
	shift, _ := ctx.Value(clockKey{}).(time.Duration)
	return now().Add(shift)
}

// earliest takes zero for never.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

func sleep(ctx context.Context, length time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
}

// displayZone is where days begin and end for trends.
func displayZone(ctx context.Context, state *store.State) *time.Location {
	settings, _ := state.Settings(store.Recent(ctx))
	if zone, err := time.LoadLocation(settings.TimeZone); err == nil {
		return zone
	}
	return time.UTC
}
