//go:build cgo

package handlers_test

var whoMayContract = []permitted{
	{viewers, `GET /contracts, GET /contracts/:id, GET /contracts/:id/export, POST /contracts/:id/comments,
		GET /tables/:table/contract, GET /tables/:table/contract/export,
		GET /api/v1/contracts, GET /api/v1/contracts/:id, GET /api/v1/contracts/:id/ledger, GET /api/v1/contracts/:id/export, GET /api/v1/contracts/from-rules`},
	{authors, `GET /contracts/:id/edit, POST /contracts/:id/try, GET /contracts/:id/impact, POST /contracts/:id/impact, POST /contracts/:id/decide,
		POST /contracts/:id/retire, POST /contracts/:id/rollback, GET /contract-trials/:id, GET /contract-drafts/:id, POST /tables/:table/contract/draft,
		GET /import/contract, POST /import/contract, POST /import/contract/preview, POST /import/contract/run, GET /import/dictionary, POST /import/dictionary,
		POST /api/v1/contracts, PUT /api/v1/contracts/:id, POST /api/v1/contracts/:id/submit, POST /api/v1/contracts/:id/revoke,
		POST /api/v1/contracts/:id/discard, POST /api/v1/contracts/:id/retire, POST /api/v1/contracts/:id/rollback,
		POST /api/v1/contracts/from-table, POST /api/v1/contracts/from-dictionary`},
	{approvers, `POST /api/v1/contracts/:id/approve, POST /api/v1/contracts/:id/reject`},
	{runners, `POST /contracts/:id/run, POST /api/v1/contracts/:id/runs, POST /contracts/validate`},
	{watchers, `GET /contracts/results`},
	{admins, `POST /contracts/:id/schedule, POST /import/kit, POST /api/v1/contracts/kit`},
}
