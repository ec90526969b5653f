//go:build !unix

package pgtest

import (
	"fmt"
	"os/exec"
)

func detach(*exec.Cmd) error {
	return fmt.Errorf("the test server needs a Unix shell: %w", ErrNotInstalled)
}
