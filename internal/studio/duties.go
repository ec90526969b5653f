package studio

import (
	"context"
	"errors"
	"sync"
	"time"
)

// Duty is work that the studio does while nobody is asking. Any number of processes may do it at once.
type Duty struct {
	Name string
	// Do does what is due, and returns when more will be, or zero if it knows of nothing.
	Do func(context.Context) (next time.Time, err error)
	// Wake rings when something has come up in this process. It may be nil.
	Wake <-chan struct{}
	// Shared marks a duty for which another process may leave work.
	Shared bool
	// Finish waits for what Do has left going, once its context has ended. It may be nil.
	Finish func()
}

// Duties lists them, for package scheduler.
func (s *Studio) Duties() []Duty {
	var sending sync.WaitGroup
	deliver := func(ctx context.Context) (time.Time, error) {
		next, _, err := s.Alerts.deliver(ctx, &sending)
		return next, err
	}
	return []Duty{
		{Name: "runs", Wake: s.Runs.wake, Shared: true, Do: s.keepRunning},
		{Name: "alerts", Wake: s.Alerts.wake, Shared: true, Do: deliver, Finish: sending.Wait},
		{Name: "retention", Do: s.Monitoring.sweep},
	}
}

func (s *Studio) keepRunning(ctx context.Context) (time.Time, error) {
	due, fireErr := s.Schedules.fire(ctx)
	next, err := s.Runs.tend(ctx)
	return earliest(due, next), errors.Join(fireErr, err)
}

// CatchUp fires the schedules that are due, waits for this process's runs, and sends what is due. It
// is for where the context sets the clock, so that no scheduler can.
func (s *Studio) CatchUp(ctx context.Context) error {
	_, err := s.keepRunning(ctx)
	for _, local := range s.Runs.held() {
		local.wait(ctx, time.Hour)
	}
	for sent := 1; err == nil && sent > 0; {
		var sending sync.WaitGroup
		_, sent, err = s.Alerts.deliver(ctx, &sending)
		sending.Wait()
	}
	return err
}

// bell wakes whoever waits on it. Rings that nobody has heard yet count as one.
type bell chan struct{}

func newBell() bell { return make(bell, 1) }

func (b bell) ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}
