package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// version is the newest heading of CHANGELOG.md.
const version = "0.1.0"

// describeVersion also names the commit, which Go records when it builds in a clone.
func describeVersion() string {
	built := fmt.Sprintf("%s, %s/%s", runtime.Version(), runtime.GOOS, runtime.GOARCH)
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				built = fmt.Sprintf("commit %.7s, %s", setting.Value, built)
			}
		}
	}
	if !readsFiles {
		built += ", without DuckDB"
	}
	return fmt.Sprintf("dqstudio %s (%s)", version, built)
}
