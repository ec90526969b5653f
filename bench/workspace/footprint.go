//go:build cgo && unix

package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// footprint is what a started studio takes.
type footprint struct {
	// idle is its memory before any page, and used after the home page and what that loads.
	idle, used string
	// assetBytes is the home page's script and style, as they are sent.
	assetBytes int
}

// client reaches a server that this program has started.
type client struct{ site, token string }

// get returns a body as it is sent in an encoding; "" is none.
func (c client) get(ctx context.Context, path, encoding string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.site+path, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Accept-Encoding", cmp.Or(encoding, "identity"))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("GET %s: %s", path, response.Status)
	}
	return io.ReadAll(response.Body)
}

var (
	assetLink = regexp.MustCompile(`"(/static/[^"]+\.(?:js|css))"`)
	partLink  = regexp.MustCompile(`hx-get="(/[^"]+)"`)
)

func (c client) footprint(ctx context.Context, pid int) (taken footprint, err error) {
	if taken.idle, err = settledMemory(ctx, pid); err != nil {
		return taken, err
	}
	home, err := c.get(ctx, "/", "")
	if err != nil {
		return taken, err
	}
	for _, link := range assetLink.FindAllSubmatch(home, -1) {
		sent, err := c.get(ctx, string(link[1]), "gzip")
		taken.assetBytes += len(sent)
		if err != nil {
			return taken, err
		}
	}
	for _, link := range partLink.FindAllSubmatch(home, -1) {
		if _, err := c.get(ctx, string(link[1]), ""); err != nil {
			return taken, err
		}
	}
	taken.used, err = settledMemory(ctx, pid)
	return taken, err
}

var anonymousMemory = regexp.MustCompile(`RssAnon:\s*(\d+) kB`)

// settledMemory words what a process holds after it has been left alone for a moment. Linux also says
// how much of that is its own, and not pages of the binary's file, which the system can take back.
func settledMemory(ctx context.Context, pid int) (string, error) {
	time.Sleep(2 * time.Second)
	printed, err := exec.CommandContext(ctx, "ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
	kib, parseErr := strconv.Atoi(strings.TrimSpace(string(printed)))
	words := fmt.Sprintf("%d MiB resident", kib>>10)
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)) // other systems have none
	if found := anonymousMemory.FindSubmatch(status); found != nil {
		own, _ := strconv.Atoi(string(found[1])) // it is digits
		words += fmt.Sprintf(", of which %d MiB are its own", own>>10)
	}
	return words, cmp.Or(err, parseErr)
}
