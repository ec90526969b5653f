//go:build cgo

package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

var (
	guideFile    = regexp.MustCompile("(?s)this `([^`]+)`:\n\n```\\w+\n(.*?)```")
	guideCommand = regexp.MustCompile(`(?m)^dqstudio (.*?)( > \S+)?( \|\| .*)?$`)
)

func TestThePipelineEngineersGuideWorksAsWritten(t *testing.T) {
	guide, err := os.ReadFile("../../docs/guides/pipeline-engineer.md")
	commands := guideCommand.FindAllStringSubmatch(string(guide), -1)
	if len(commands) == 0 {
		t.Fatal("the guide has no command: ", err)
	}
	t.Chdir(t.TempDir())
	for _, file := range guideFile.FindAllStringSubmatch(string(guide), -1) {
		if err := os.WriteFile(file[1], []byte(file[2]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, command := range commands {
		want := exitFine
		if command[3] != "" {
			want = exitNo
		}
		var out, errs strings.Builder
		if status := run(t.Context(), strings.Fields(command[1]), console{&out, &errs}); status != want || out.Len() == 0 {
			t.Errorf("%s: status %d, want %d\n%s%s", command[0], status, want, &out, &errs)
		}
	}
}
