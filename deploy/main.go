// Command deploy writes the source folder of the Databricks App: go run ./deploy FOLDER.
package main

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

//go:embed app
var template embed.FS

// partBytes is below the platform's limit of 10 MiB a file.
const partBytes = 9 << 20

func main() {
	err := errors.New("usage: go run ./deploy FOLDER")
	if len(os.Args) == 2 {
		err = pack(os.Args[1])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// pack refuses a folder that has an earlier build in it, whose parts could be mixed with the new ones.
func pack(folder string) error {
	files, err := fs.Sub(template, "app")
	if err == nil {
		err = os.CopyFS(folder, files)
	}
	if err != nil {
		return err
	}
	program, err := build(filepath.Join(folder, "dqstudio"))
	if err != nil {
		return err
	}
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	_, err = writer.Write(program)
	if err := errors.Join(err, writer.Close()); err != nil {
		return err
	}
	for i, part := range slices.Collect(slices.Chunk(compressed.Bytes(), partBytes)) {
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("dqstudio.gz.%02d", i)), part, 0o644); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(folder, "dqstudio.sha256"), fmt.Appendf(nil, "%x\n", sha256.Sum256(program)), 0o644)
}

// build returns a static program for the platform, which has no DuckDB.
func build(through string) ([]byte, error) {
	compiler := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", through, "dqstudio/cmd/dqstudio")
	compiler.Env, compiler.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH=amd64"), os.Stderr
	if err := compiler.Run(); err != nil {
		return nil, err
	}
	defer os.Remove(through)
	return os.ReadFile(through)
}
