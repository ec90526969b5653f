//go:build !cgo

package runner

import (
	"context"

	"dqstudio/rules"
)

func writeParquet(context.Context, string, []rules.Column, string) error {
	return rules.Errorf(rules.ErrInvalid, "this build was made without cgo, which Parquet needs: use .jsonl or .csv")
}
