package contract

import (
	"errors"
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

// CheckVersion refuses breaking changes that keep the major version, and a major version that goes
// back. A dbt model has no such number.
func CheckVersion(before, after Contract, changes []rules.Change) error {
	switch was, is := Major(before.Version), Major(after.Version); {
	case before.Format == DBT:
	case after.Format == DBT && rules.Breaks(changes):
		return errors.New("a breaking change needs a new major version, which a dbt model cannot have: retire the contract first")
	case after.Format != DBT && is < was:
		return fmt.Errorf("the major version cannot go back from %d to %d", was, is)
	case rules.Breaks(changes) && is == was:
		return fmt.Errorf("a breaking change needs a new major version: set the version to %d.0.0", was+1)
	}
	return nil
}
