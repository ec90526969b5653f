//go:build !cgo

package main

import (
	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

const readsFiles = false

// openFiles explains that this build has no engine for files.
func openFiles(fileConfig) (warehouse.Engine, error) {
	return nil, rules.Errorf(rules.ErrInvalid, "this build cannot read files, since it was made without cgo: use --source, or build with CGO_ENABLED=1 and a C compiler")
}
