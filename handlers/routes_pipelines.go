package handlers

import (
	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/views"
)

func (s *Server) addPipelinePages(get, post pageRoute) {
	get("/pipelines", rules.MayView, s.listPipelines)
	get(views.NewPipelineURL, rules.MayAuthor, s.newPipeline)
	post("/pipelines", rules.MayAuthor, s.savePipeline)
	post("/pipelines/preview", rules.MayAuthor, s.previewPipeline)
	post("/pipelines/files", rules.MayAuthor, s.changePipelineFiles)
	get("/pipelines/:id", rules.MayView, s.showPipeline)
	get("/pipelines/:id/edit", rules.MayAuthor, s.editPipeline)
	get("/pipelines/:id/export", rules.MayView, s.exportPipeline)
	post("/pipelines/:id/rules", rules.MayAuthor, s.importExpectations)
	post("/pipelines/:id/count", rules.MayRead, s.countExpectations)
	get(studio.TallyPath+"/:id", rules.MayRead, s.showTally)
	s.addReviewPages(rules.KindPipeline, get, post)

	get("/tables/:table/expectations", rules.MayView, s.showTableExpectations)
	get("/tables/:table/lineage", rules.MayView, s.showLineage)
	get("/lineage/downstream", rules.MayView, s.showDownstream)
}
