package workspace

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"sync"
	"time"
)

// stopGrace is how long closing a session may take.
const stopGrace = time.Second

type driverSession interface {
	driver.Conn
	driver.QueryerContext
	driver.ExecerContext
	driver.NamedValueChecker
}

// session is the driver's, with its errors explained and no caller kept waiting on it.
type session struct {
	driverSession
	workspace *Workspace
	// calls counts what the driver is still doing, which after a cancel may be minutes of retries.
	calls sync.WaitGroup
	// abandoned is set once a caller has left in mid-call. Closing the session then stops its
	// statement, even one whose handle the driver never got.
	abandoned bool
}

func (s *session) IsValid() bool { return !s.abandoned }

func (s *session) ResetSession(context.Context) error {
	if s.abandoned {
		return driver.ErrBadConn
	}
	return nil
}

// await makes a call of the driver, and returns when it does or when the context ends.
func await[T any](ctx context.Context, s *session, call func(context.Context) (T, error)) (result T, err error) {
	type outcome struct {
		result T
		err    error
	}
	if s.abandoned {
		return result, driver.ErrBadConn
	}
	done := make(chan outcome, 1)
	s.calls.Go(func() {
		result, err := call(ctx)
		done <- outcome{result, err}
	})
	select {
	case ended := <-done:
		s.abandoned = ctx.Err() != nil
		return ended.result, Explain(ctx, ended.err)
	case <-ctx.Done():
		s.abandoned = true
		return result, context.Cause(ctx)
	}
}

func (s *session) QueryContext(ctx context.Context, statement string, args []driver.NamedValue) (driver.Rows, error) {
	ctx, answered, release := s.workspace.watch(ctx)
	defer answered()
	found, err := await(ctx, s, func(ctx context.Context) (driver.Rows, error) {
		return s.driverSession.QueryContext(ctx, statement, args)
	})
	if err != nil {
		release()
		return nil, err
	}
	return rows{found, ctx, release}, nil
}

func (s *session) ExecContext(ctx context.Context, statement string, args []driver.NamedValue) (driver.Result, error) {
	ctx, answered, release := s.workspace.watch(ctx)
	defer release()
	defer answered()
	return await(ctx, s, func(ctx context.Context) (driver.Result, error) {
		return s.driverSession.ExecContext(ctx, statement, args)
	})
}

// Close does not wait out the driver's retries. The warehouse ends an idle session by itself.
func (s *session) Close() error {
	closed := make(chan error, 1)
	go func() {
		s.calls.Wait()
		closed <- s.driverSession.Close()
	}()
	if s.abandoned {
		return nil
	}
	select {
	case err := <-closed:
		return err
	case <-time.After(stopGrace):
		return nil
	}
}

// rows are fetched in batches, under the statement's context.
type rows struct {
	driver.Rows
	ctx     context.Context
	release func()
}

func (r rows) Next(values []driver.Value) error {
	err := r.Rows.Next(values)
	if errors.Is(err, io.EOF) {
		return err
	}
	return Explain(r.ctx, err)
}

func (r rows) Close() error {
	defer r.release()
	return r.Rows.Close()
}
