//go:build cgo

package handlers_test

var whoMaySuggest = []permitted{
	{authors, `GET /tables/:table/profile, POST /tables/:table/profile, GET /profiles/taken/:id,
		GET /suggest, POST /suggest, GET /describe, POST /describe, GET /suggestions/:id, POST /suggestions/:id,
		GET /library, GET /library/new, POST /library, POST /library/preview, GET /library/:id, GET /library/:id/edit,
		POST /library/:id/apply, POST /library/:id/update, POST /library/:id/delete,
		POST /api/v1/profiles, GET /api/v1/profiles, GET /api/v1/profiles/:id, GET /api/v1/profiles/:id/drift,
		POST /api/v1/suggestions/profile, POST /api/v1/suggestions/describe, GET /api/v1/suggestions/:id, POST /api/v1/suggestions/:id/accept,
		GET /api/v1/library, POST /api/v1/library, GET /api/v1/library/:id, PUT /api/v1/library/:id, DELETE /api/v1/library/:id,
		GET /api/v1/library/:id/uses, POST /api/v1/library/:id/apply, POST /api/v1/library/:id/update`},
	{admins, `GET /admin/model, POST /admin/model, GET /api/v1/model, PUT /api/v1/model`},
}
