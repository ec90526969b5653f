package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestTheVersionIsTheChangelogsNewest(t *testing.T) {
	changelog, err := os.ReadFile("../../CHANGELOG.md")
	if err != nil {
		t.Fatal(err)
	}
	newest := regexp.MustCompile(`(?m)^## (\d\S+)`).FindSubmatch(changelog)[1]
	var out, errs strings.Builder
	status := run(t.Context(), []string{"--version"}, console{&out, &errs})
	if status != exitFine || !strings.HasPrefix(out.String(), "dqstudio "+string(newest)+" (") || errs.Len() > 0 {
		t.Errorf("status %d, printed %q and %q; want version %s", status, out.String(), errs.String(), newest)
	}
}
