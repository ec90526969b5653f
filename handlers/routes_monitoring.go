package handlers

import "dqstudio/rules"

func (s *Server) addMonitoringPages(get, post pageRoute) {
	get("/runs", rules.MaySeeRuns, s.listRuns)
	post("/runs", rules.MayRun, s.startRun)
	get("/runs/:id", rules.MaySeeRuns, s.showRun)
	get("/runs/:id/progress", rules.MaySeeRuns, s.showRunProgress)
	post("/runs/:id/cancel", rules.MaySeeRuns, s.cancelRun)
}

func (a api) addMonitoring() {
	a.addRuns()
}
