//go:build cgo

package handlers_test

var whoMayMonitor = []permitted{
	{everyone, `GET /readyz, GET /metrics`},
	{watchers, `GET /runs, GET /runs/:id, GET /runs/:id/progress, POST /runs/:id/comments, POST /runs/cancel, GET /tables/:table/trends,
		GET /insights, GET /incidents, GET /incidents/:id, POST /incidents/:id, GET /inbox, GET /inbox/count, POST /inbox/read, POST /inbox/email,
		GET /api/v1/runs, GET /api/v1/runs/:id, GET /api/v1/runs/:id/comments, POST /api/v1/runs/:id/comments, GET /api/v1/metrics,
		GET /api/v1/insights, GET /api/v1/tables/:table/watch, GET /api/v1/incidents, GET /api/v1/incidents/:id,
		POST /api/v1/incidents/:id/acknowledge, POST /api/v1/incidents/:id/snooze, POST /api/v1/incidents/:id/false-alarm,
		POST /api/v1/incidents/:id/reopen, POST /api/v1/incidents/:id/assign, POST /api/v1/incidents/:id/comment,
		GET /api/v1/inbox, POST /api/v1/inbox/read, GET /api/v1/inbox/email, PUT /api/v1/inbox/email`},
	{viewers, `GET /insights/coverage, GET /api/v1/coverage`},
	{authors, `GET /runs/:id/quarantine, POST /incidents/:id/retry,
		GET /api/v1/runs/:id/quarantine, GET /api/v1/runs/:id/rows, POST /api/v1/incidents/:id/retry`},
	{approvers, `POST /tables/:table/watch, PUT /api/v1/tables/:table/watch`},
	// The run was started by the runner.
	{[]string{runner, approver, admin}, `POST /runs/:id/cancel, POST /api/v1/runs/:id/cancel`},
	{runners, `POST /runs, GET /runs/new, POST /runs/many, GET /schedules, GET /schedules/:id, GET /schedules/:id/reach, POST /schedules/:id/run,
		POST /api/v1/runs, POST /api/v1/runs/batch, GET /api/v1/schedules, GET /api/v1/schedules/:id, GET /api/v1/schedules/:id/history,
		POST /api/v1/schedules/:id/run`},
	{admins, `GET /schedules/new, POST /schedules, POST /schedules/preview, GET /schedules/:id/edit, POST /schedules/:id/pause, POST /schedules/:id/delete,
		GET /admin/alerts, GET /admin/alerts/notice, POST /admin/alerts/channels, POST /admin/alerts/channels/test, POST /admin/alerts/channels/delete,
		POST /admin/alerts/routes, POST /admin/alerts/routes/:id/delete, POST /admin/alerts/deliveries/:id/resend,
		GET /admin/settings/runs, POST /admin/settings/runs,
		POST /api/v1/schedules, PUT /api/v1/schedules/:id, DELETE /api/v1/schedules/:id, POST /api/v1/schedules/:id/pause, POST /api/v1/schedules/:id/resume,
		GET /api/v1/alerts/channels, POST /api/v1/alerts/channels, DELETE /api/v1/alerts/channels/:name, POST /api/v1/alerts/channels/:name/test,
		GET /api/v1/alerts/routes, POST /api/v1/alerts/routes, DELETE /api/v1/alerts/routes/:id,
		GET /api/v1/alerts/deliveries, POST /api/v1/alerts/deliveries/:id/resend, GET /api/v1/settings/runs, PUT /api/v1/settings/runs`},
}
