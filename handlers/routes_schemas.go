package handlers

import (
	"dqstudio/rules"
	"dqstudio/views"
)

func (s *Server) addSchemaPages(get, post pageRoute) {
	get("/schemas", rules.MayView, s.listSchemas)
	get(views.SchemaDictionaryURL, rules.MayView, s.showSchemaDictionary)
	get(views.SchemaDictionaryURL+".md", rules.MayView, s.exportSchemaDictionary)
	get("/schemas/:id", rules.MayView, s.showSchema)
	get("/schemas/:id/export", rules.MayView, s.exportSchema)
	get("/schemas/:id/alter", rules.MayView, s.showAlteration)
	get("/schemas/:id/rules", rules.MayAuthor, s.showOffer)
	post("/schemas/:id/rules", rules.MayAuthor, s.adoptOffer)
	s.addReviewPages(rules.KindSchema, get, post)
	get("/tables/:table/schema", rules.MayView, s.showTableSchema)

	get(views.NewSchemaURL, rules.MayAuthor, s.newSchema)
	get("/schemas/:id/edit", rules.MayAuthor, s.editSchema)
	post("/schemas", rules.MayAuthor, s.saveSchema)
	post(views.SchemaEditorURL, rules.MayAuthor, s.redrawSchemaEditor)
	post(views.SchemaEditorURL+"/preview", rules.MayAuthor, s.previewSchema)

	get(views.SchemaImportURL, rules.MayAuthor, s.showSchemaImport)
	post(views.SchemaImportURL, rules.MayAuthor, s.importSchemas)
	post(views.SchemaImportURL+"/preview", rules.MayAuthor, s.previewSchemaImport)
}
