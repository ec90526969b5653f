//go:build cgo

package handlers_test

var whoMayMonitor = []permitted{
	{watchers, `GET /runs, GET /runs/:id, GET /runs/:id/progress, GET /api/v1/runs, GET /api/v1/runs/:id`},
	// The run was started by the runner.
	{[]string{runner, approver, admin}, `POST /runs/:id/cancel, POST /api/v1/runs/:id/cancel`},
	{runners, `POST /runs, POST /api/v1/runs`},
}
