package handlers

import (
	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/views"
)

func (s *Server) addContractPages(get, post pageRoute) {
	get("/contracts", rules.MayView, s.listContracts)
	get("/contracts/:id", rules.MayView, s.showContract)
	get("/contracts/:id/export", rules.MayView, s.exportContract)
	get("/contracts/:id/edit", rules.MayAuthor, s.editContract)
	post("/contracts/:id/try", rules.MayRead, s.tryContract)
	post("/contracts/:id/run", rules.MayRun, s.runContract)
	post("/contracts/:id/schedule", rules.MayAdminister, s.scheduleContract)
	s.addReviewPages(rules.KindContract, get, post)
	get(studio.TrialPath+"/:id", rules.MayRead, s.showTrials)

	get("/tables/:table/contract", rules.MayView, s.showTableContracts)
	get("/tables/:table/contract/export", rules.MayView, s.exportRulesAsContract)
	post("/tables/:table/contract/draft", rules.MayAuthor, s.draftContract)
	get(studio.DraftPath+"/:id", rules.MayAuthor, s.showDraftedContract)

	get(contractImportPath, rules.MayAuthor, s.showContractImport)
	post(contractImportPath, rules.MayAuthor, s.importContracts)
	post(contractImportPath+"/preview", rules.MayAuthor, s.previewContracts)
	post(contractImportPath+"/run", rules.MayAuthor, s.tryContractImport)
	get(views.DictionaryURL, rules.MayAuthor, s.showDictionary)
	post(views.DictionaryURL, rules.MayAuthor, s.uploadDictionary)
	post("/import/kit", rules.MayAdminister, s.importKit)

	// These two check the header X-API-Key themselves.
	post("/contracts/validate", anyone, s.forObservaKit(s.validateContracts))
	get("/contracts/results", anyone, s.forObservaKit(s.listContractResults))
}
