package contract

import (
	"fmt"
	"regexp"
	"strconv"

	"dqstudio/rules"
)

var majorVersion = regexp.MustCompile(`^\D*(\d{1,18})`)

// Major is the first number of a version: 2 for v2.1.0, and 0 if it has none.
func Major(version string) int {
	major := 0
	if match := majorVersion.FindStringSubmatch(version); match != nil {
		major, _ = strconv.Atoi(match[1])
	}
	return major
}

// CheckVersion refuses breaking changes that keep the major version. A dbt model has no such number.
func CheckVersion(before, after Contract, changes []rules.Change) error {
	if after.Format == DBT || !rules.Breaks(changes) || Major(after.Version) > Major(before.Version) {
		return nil
	}
	return fmt.Errorf("a breaking change needs a new major version: set the version to %d.0.0", Major(before.Version)+1)
}
