package handlers

import (
	"dqstudio/rules"
)

func (s *Server) addExportPages(get, post pageRoute) {
	get("/exports", rules.MayView, s.listExports)
	get("/tables/:table/exports", rules.MayView, s.showTableExports)
	get("/rules/:id/service", rules.MayView, s.showService)
	get("/exports/review", rules.MayApprove, s.reviewExports)
	get("/exports/diff", rules.MayApprove, s.showExportDiff)
	post("/exports", rules.MayApprove, s.startExports)
	get("/exports/targets/new", rules.MayApprove, s.newTarget)
	get("/exports/targets/:id", rules.MayApprove, s.editTarget)
	post("/exports/targets", rules.MayApprove, s.saveTarget)
	post("/exports/targets/:id/delete", rules.MayApprove, s.deleteTarget)
}
