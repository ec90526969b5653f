// Package docs holds the manual, and a test of its links.
package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	link        = regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\w -]`)
)

func anchorsOf(page []byte) (anchors []string) {
	for _, found := range heading.FindAllStringSubmatch(string(page), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
	}
	return anchors
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	for _, pattern := range []string{"../*.md", "*.md", "*/*.md"} {
		pages, _ := filepath.Glob(pattern)
		if len(pages) == 0 {
			t.Fatalf("no page matches %s", pattern)
		}
		for _, path := range pages {
			page, _ := os.ReadFile(path)
			for _, found := range link.FindAllStringSubmatch(string(page), -1) {
				target, err := page, error(nil)
				if found[1] != "" {
					target, err = os.ReadFile(filepath.Join(filepath.Dir(path), found[1]))
				}
				if err != nil || found[2] != "" && !slices.Contains(anchorsOf(target), found[2]) {
					t.Errorf("%s: %s leads nowhere", path, found[0][1:])
				}
			}
		}
	}
}
