package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"dqstudio/rules/pipeline"
)

func BenchmarkLowerABundleOfAThousand(b *testing.B) {
	files, bundle := fstest.MapFS{}, filepath.Join(b.TempDir(), "bundle")
	for i := range 1000 {
		for name, content := range pipeline.StarterFiles("medallion") {
			files[fmt.Sprint("flow", i, "/", name)] = &fstest.MapFile{Data: []byte(content)}
		}
	}
	if err := os.CopyFS(bundle, files); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if status := run(b.Context(), []string{"pipeline", "lower", bundle}, console{io.Discard, io.Discard}); status != exitFine {
			b.Fatalf("the exit status is %d", status)
		}
	}
}
