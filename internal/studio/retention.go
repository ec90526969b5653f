package studio

import (
	"context"
	"errors"
	"time"
)

// sweep deletes what has been kept long enough. It is due at every start, so restarts cannot put it off.
func (m *Monitoring) sweep(ctx context.Context) (next time.Time, err error) {
	settings, err := m.state.Monitoring(ctx)
	if err != nil {
		return next, err
	}
	at := timeOf(ctx)
	oldest := at.AddDate(0, 0, -settings.RetentionDays)
	spared, err := m.state.StandingRuns(ctx, oldest)
	if err != nil {
		return next, err
	}
	// Runs go before their results, so that none is ever seen without them.
	if err := errors.Join(m.state.DeleteDryRuns(ctx, at.Add(-dryRunLife)), m.state.DeleteHistory(ctx, oldest, spared...)); err != nil {
		return next, err
	}
	return at.Add(sweepEvery), errors.Join(m.results.DeleteExpired(ctx, at), m.results.DeleteRecords(ctx, oldest, spared...),
		m.results.DeleteQuarantine(ctx, at.AddDate(0, 0, -min(settings.QuarantineDays, settings.RetentionDays))))
}
