package scheduler

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"dqstudio/internal/studio"
)

func TestADutyIsDoneWhenItIsDueAndOtherwiseLeftAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, wake := time.Now(), make(chan struct{}, 1)
		usedAt := start.Add(25 * time.Minute)
		var done []time.Duration
		duty := studio.Duty{Shared: true, Wake: wake, Do: func(context.Context) (next time.Time, err error) {
			switch done = append(done, time.Since(start)); len(done) {
			case 1:
				next = start.Add(90 * time.Second)
			case 2:
				err = errors.New("the database is away")
			case 3:
				panic("a fault of ours")
			}
			return next, err
		}}
		scheduler := Scheduler{IdlePoll: 10 * time.Minute, UsedSince: func(at time.Time) bool { return usedAt.After(at) && !time.Now().Before(usedAt) }}
		stop := scheduler.Start(t.Context(), []studio.Duty{duty})
		time.Sleep(30 * time.Minute)
		wake <- struct{}{}
		time.Sleep(time.Minute)
		stop()
		// At start, when due, two retries, two idle polls, after use, and when woken.
		if got, want := fmt.Sprint(done), "[0s 1m30s 1m32s 1m36s 11m36s 21m36s 25m0s 30m0s]"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	})
}
