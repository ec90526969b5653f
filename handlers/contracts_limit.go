package handlers

import "dqstudio/views"

// The routes that take a dbt manifest, which may be far larger than any other request.
const (
	contractImportPath = views.ContractImportURL
	contractAPIPath    = apiPrefix + "/contracts"
)

func takesManifest(path string) bool {
	return path == contractAPIPath || path == contractImportPath || path == contractImportPath+"/preview" || path == contractImportPath+"/run"
}
