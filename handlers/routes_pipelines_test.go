//go:build cgo

package handlers_test

var whoMayPipeline = []permitted{
	{viewers, `GET /pipelines, GET /pipelines/:id, GET /pipelines/:id/export, POST /pipelines/:id/comments,
		GET /tables/:table/expectations, GET /tables/:table/lineage, GET /lineage/downstream,
		GET /api/v1/pipelines, GET /api/v1/pipelines/:id, GET /api/v1/pipelines/:id/export, GET /api/v1/lineage, GET /api/v1/expectations,
		POST /api/v1/pipelines/validate, POST /api/v1/pipelines/lower, POST /api/v1/pipelines/migrate`},
	{authors, `GET /pipelines/new, POST /pipelines, POST /pipelines/preview, POST /pipelines/files, GET /pipelines/:id/edit,
		POST /pipelines/:id/rules, POST /pipelines/:id/count, GET /pipeline-counts/:id, GET /pipelines/:id/impact, POST /pipelines/:id/impact,
		POST /pipelines/:id/decide, POST /pipelines/:id/retire, POST /pipelines/:id/rollback,
		POST /api/v1/pipelines, PUT /api/v1/pipelines/:id, POST /api/v1/pipelines/:id/submit, POST /api/v1/pipelines/:id/revoke,
		POST /api/v1/pipelines/:id/discard, POST /api/v1/pipelines/:id/retire, POST /api/v1/pipelines/:id/rollback,
		POST /api/v1/pipelines/:id/targets/:target/rules, POST /api/v1/pipelines/:id/targets/:target/counts, GET /api/v1/pipeline-counts/:id`},
	{approvers, `POST /api/v1/pipelines/:id/approve, POST /api/v1/pipelines/:id/reject`},
}
