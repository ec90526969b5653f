package handlers

import (
	"github.com/labstack/echo/v4"

	"dqstudio/rules"
)

func (s *Server) addMonitoringPages(get, post pageRoute) {
	get("/readyz", anyone, s.showReadiness)
	get("/metrics", anyone, echo.WrapHandler(s.Meter))

	get("/runs", rules.MaySeeRuns, s.listRuns)
	get("/runs/new", rules.MayRun, s.showNewRuns)
	post("/runs", rules.MayRun, s.startRun)
	post("/runs/many", rules.MayRun, s.startRuns)
	post("/runs/cancel", rules.MaySeeRuns, s.cancelBatch)
	get("/runs/:id", rules.MaySeeRuns, s.showRun)
	get("/runs/:id/progress", rules.MaySeeRuns, s.showRunProgress)
	post("/runs/:id/cancel", rules.MaySeeRuns, s.cancelRun)
	post("/runs/:id/comments", rules.MaySeeRuns, s.commentOnRun)
	get("/runs/:id/quarantine", rules.MayRead, s.showQuarantine)
	get("/tables/:table/trends", rules.MaySeeRuns, s.showTrends)
	post("/tables/:table/watch", rules.MayApprove, s.setWatch)

	get("/schedules", rules.MayRun, s.listSchedules)
	get("/schedules/new", rules.MayAdminister, s.showNewSchedule)
	post("/schedules", rules.MayAdminister, s.saveSchedule)
	post("/schedules/preview", rules.MayAdminister, s.previewSchedule)
	get("/schedules/:id", rules.MayRun, s.showSchedule)
	get("/schedules/:id/edit", rules.MayAdminister, s.editSchedule)
	get("/schedules/:id/reach", rules.MayRun, s.showReach)
	post("/schedules/:id/run", rules.MayRun, s.runSchedule)
	post("/schedules/:id/pause", rules.MayAdminister, s.pauseSchedule)
	post("/schedules/:id/delete", rules.MayAdminister, s.deleteSchedule)

	get("/insights", rules.MaySeeRuns, s.showInsights)
	get("/insights/coverage", rules.MayView, s.showCoverage)

	get("/incidents", rules.MaySeeRuns, s.listIncidents)
	get("/incidents/:id", rules.MaySeeRuns, s.showIncident)
	post("/incidents/:id", rules.MaySeeRuns, s.handleIncident)
	post("/incidents/:id/retry", rules.MayRead, s.retryIncident)

	get("/inbox", rules.MaySeeRuns, s.showInbox)
	get("/inbox/count", rules.MaySeeRuns, s.showUnread)
	post("/inbox/read", rules.MaySeeRuns, s.markRead)
	post("/inbox/email", rules.MaySeeRuns, s.chooseMail)

	get("/admin/alerts", rules.MayAdminister, s.showAlerts)
	get("/admin/alerts/notice", rules.MayAdminister, s.showAlertNotice)
	post("/admin/alerts/channels", rules.MayAdminister, s.saveChannel)
	post("/admin/alerts/channels/test", rules.MayAdminister, s.testChannel)
	post("/admin/alerts/channels/delete", rules.MayAdminister, s.deleteChannel)
	post("/admin/alerts/routes", rules.MayAdminister, s.addRoute)
	post("/admin/alerts/routes/:id/delete", rules.MayAdminister, s.deleteRoute)
	post("/admin/alerts/deliveries/:id/resend", rules.MayAdminister, s.resend)
	get("/admin/settings/runs", rules.MayAdminister, s.showMonitoring)
	post("/admin/settings/runs", rules.MayAdminister, s.saveMonitoring)
}
