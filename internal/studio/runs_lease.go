package studio

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"time"
)

// renew keeps all the leases with one statement, for as long as there are any, and stops the work of
// runs that another process has cancelled.
func (q *queue) renew(ctx context.Context) {
	for {
		time.Sleep(q.pace.renewEvery)
		q.mu.Lock()
		held := maps.Clone(q.local)
		q.renewing = len(held) > 0 && !q.closed
		goOn := q.renewing
		q.mu.Unlock()
		if !goOn {
			return
		}
		progress := map[string]float64{}
		for id, local := range held {
			if fraction, began := local.progress(); !began.IsZero() {
				progress[id] = fraction
			}
		}
		err := q.renewLeases(ctx, progress)
		kept, readErr := q.state.RunsOf(ctx, q.process)
		if err := errors.Join(err, readErr); err != nil {
			slog.Warn("the leases of runs could not be renewed", "error", err)
			continue
		}
		for id := range progress {
			if !slices.Contains(kept, id) {
				held[id].cancel(errTakenAway)
			}
		}
	}
}

func (q *queue) renewLeases(ctx context.Context, progress map[string]float64) error {
	at := now()
	err := q.state.RenewLeases(ctx, q.process, at.Add(q.pace.leaseLife), progress)
	if err == nil {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.renewedAt = at
	}
	return err
}

func (q *queue) leasesOverdue() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.local) > 0 && now().Sub(q.renewedAt) > q.pace.leaseLife/2
}
