//go:build cgo

package duckdb

import (
	"context"
	"errors"
	"testing"

	"dqstudio/internal/warehouse"
)

func TestALongStatementReportsItsProgress(t *testing.T) {
	r := newRig(t, Config{})
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var reported float64
	ctx = warehouse.WithProgress(ctx, func(fraction float64) {
		reported = fraction
		stop()
	})
	err := r.Query(ctx, "SELECT max(md5(n::VARCHAR)) FROM range(200000000) numbers(n)", func(warehouse.Scanner) error { return nil })
	if !errors.Is(err, context.Canceled) || reported <= 0 || reported >= 1 {
		t.Errorf("reported %v, and ended with %v", reported, err)
	}
}
