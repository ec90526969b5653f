package studio

import (
	"strings"

	"dqstudio/internal/auth"
)

// derivedID is the same in every process and on every attempt, so that a record is stored once.
func derivedID(parts ...string) string { return auth.Hash(strings.Join(parts, "\n"))[:16] }

func digest(body string) string { return auth.Hash(body)[:32] }
