//go:build cgo

package handlers_test

var whoMayDeclare = []permitted{
	{viewers, `GET /schemas, GET /schemas/dictionary, GET /schemas/dictionary.md, GET /schemas/:id, GET /schemas/:id/export, GET /schemas/:id/alter,
		POST /schemas/:id/comments, GET /tables/:table/schema,
		GET /api/v1/schemas, GET /api/v1/schemas/:id, GET /api/v1/schemas/dictionary, GET /api/v1/schemas/from-table,
		POST /api/v1/schemas/sql, POST /api/v1/schemas/alter, POST /api/v1/schemas/markdown`},
	{authors, `GET /schemas/new, GET /schemas/:id/edit, POST /schemas, POST /schemas/editor, POST /schemas/editor/preview,
		GET /schemas/:id/rules, POST /schemas/:id/rules, GET /schemas/:id/impact, POST /schemas/:id/impact, POST /schemas/:id/decide,
		POST /schemas/:id/retire, POST /schemas/:id/rollback, GET /import/schema, POST /import/schema, POST /import/schema/preview,
		POST /api/v1/schemas, PUT /api/v1/schemas/:id, GET /api/v1/schemas/:id/rules, POST /api/v1/schemas/:id/rules,
		POST /api/v1/schemas/:id/submit, POST /api/v1/schemas/:id/revoke, POST /api/v1/schemas/:id/discard,
		POST /api/v1/schemas/:id/retire, POST /api/v1/schemas/:id/rollback`},
	{approvers, `POST /api/v1/schemas/:id/approve, POST /api/v1/schemas/:id/reject`},
}
