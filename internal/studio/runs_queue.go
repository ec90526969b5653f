package studio

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"dqstudio/rules"
	"dqstudio/store"
)

const (
	// Each lane does this many runs at once, so that none waits behind another's. Previews use no lane.
	runsAtOnce = 2
	mostTrials = 64
	mostManual = 5000
	// stopPatience is how long a stopping studio spends on its runs.
	stopPatience = 4 * time.Second
)

var (
	errStopped = rules.Errorf(rules.ErrBusy, "The studio stopped before this run was done.")
	// errTakenAway stops the work of a run that has ended in the state, or gone to another process.
	errTakenAway = errors.New("the run is no longer this process's")
)

// pace is how often a process that has runs says that it is alive, and how long that holds.
type pace struct{ renewEvery, leaseLife time.Duration }

// lane is the runs of one sort: those that are working hold a slot, and the rest wait for one.
type lane struct {
	slots chan struct{}
	// held counts both. A most of 0 is no limit.
	held, most int
}

// queue is the runs that this process has.
type queue struct {
	state   *store.State
	process string
	pace    pace
	// wake rings when some run needs tending.
	wake bell

	mu               sync.Mutex
	lanes            map[rules.RunType]*lane
	local            map[string]*localRun
	renewing, closed bool
	// renewedAt is when the leases of all local runs were last known to be fresh.
	renewedAt time.Time
}

func newQueue(state *store.State) *queue {
	newLane := func(most int) *lane { return &lane{slots: make(chan struct{}, runsAtOnce), most: most} }
	trials := newLane(mostTrials)
	q := &queue{
		state: state, process: rules.NewID(), pace: pace{2 * time.Second, 15 * time.Second}, wake: newBell(), local: map[string]*localRun{},
		// A schedule has at most one run of each suite in the queue, which bounds its lane.
		lanes: map[rules.RunType]*lane{rules.DryRun: trials, rules.TaskRun: trials, rules.ManualRun: newLane(mostManual), rules.ScheduledRun: newLane(0)},
	}
	if state.Slow() {
		q.pace = pace{20 * time.Second, 2 * time.Minute}
	}
	return q
}

// localRun is a run that this process is doing.
type localRun struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
	lane   *lane
	done   chan struct{}

	mu       sync.Mutex
	fraction float64
	began    time.Time
}

func (l *localRun) progress() (fraction float64, began time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.fraction, l.began
}

func (l *localRun) report(fraction float64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.fraction = fraction
}

func (l *localRun) begin(at time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.began = at
}

func (l *localRun) wait(ctx context.Context, most time.Duration) {
	select {
	case <-l.done:
	case <-ctx.Done():
	case <-time.After(most):
	}
}

func (q *queue) find(id string) *localRun {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.local[id]
}

func (q *queue) held() map[string]*localRun {
	q.mu.Lock()
	defer q.mu.Unlock()
	return maps.Clone(q.local)
}

// load counts this process's runs: those that are working, and those that wait.
func (q *queue) load() (working, waiting int) {
	held := q.held()
	for _, local := range held {
		if _, began := local.progress(); !began.IsZero() {
			working++
		}
	}
	return working, len(held) - working
}

// admit takes in runs of one type, all or none. They keep the context's values but not its end.
func (q *queue) admit(ctx context.Context, runs []rules.Run) ([]*localRun, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	lane := q.lanes[runs[0].Type]
	if q.closed || lane.most > 0 && lane.held+len(runs) > lane.most {
		return nil, rules.Errorf(rules.ErrBusy, "Too many runs are waiting. Try again in a moment.")
	}
	admitted := make([]*localRun, len(runs))
	for i, run := range runs {
		local := &localRun{lane: lane, done: make(chan struct{})}
		local.ctx, local.cancel = context.WithCancelCause(context.WithoutCancel(ctx))
		q.local[run.ID], admitted[i] = local, local
	}
	lane.held += len(runs)
	if !q.renewing {
		q.renewing, q.renewedAt = true, now()
		go q.renew(context.WithoutCancel(ctx))
	}
	return admitted, nil
}

func (q *queue) release(id string, local *localRun) {
	q.mu.Lock()
	delete(q.local, id)
	local.lane.held--
	q.mu.Unlock()
	local.cancel(context.Canceled)
	close(local.done)
}

// shut admits no more, stops the work and returns it.
func (q *queue) shut() map[string]*localRun {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	for _, local := range q.local {
		local.cancel(errTakenAway)
	}
	return maps.Clone(q.local)
}
