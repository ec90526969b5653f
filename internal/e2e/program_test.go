//go:build cgo

package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

var program string

func TestMain(m *testing.M) {
	folder := must(os.MkdirTemp("", "dqstudio-e2e-"))
	program = filepath.Join(folder, "dqstudio")
	build := exec.Command("go", "build", "-o", program)
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		build.Args = append(build.Args, "-race")
	}
	build.Args = append(build.Args, "dqstudio/cmd/dqstudio")
	status := 1
	if output, err := build.CombinedOutput(); err != nil {
		fmt.Printf("%v\n%s", err, output)
	} else {
		status = m.Run()
	}
	os.RemoveAll(folder)
	os.Exit(status)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// server is a running `dqstudio serve`.
type server struct {
	process *exec.Cmd
	// site is its address, and link the sign-in link that it printed, if any.
	site, link string
}

var address = regexp.MustCompile(`http://\S+`)

// serve starts the program, and fails the test if it logs anything.
func serve(t *testing.T, args ...string) *server {
	t.Helper()
	s := &server{process: exec.Command(program, append([]string{"serve", "--addr", "127.0.0.1:0"}, args...)...)}
	var logged bytes.Buffer
	s.process.Dir, s.process.Stderr = t.TempDir(), &logged
	printed := bufio.NewReader(must(s.process.StdoutPipe()))
	if err := s.process.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		stopped := s.process.Process.Signal(os.Interrupt) == nil
		if err := s.process.Wait(); logged.Len() > 0 || stopped && err != nil {
			t.Errorf("the server ended with %v, and logged:\n%s", err, &logged)
		}
	})
	for _, found := range []*string{&s.site, &s.link} {
		line, err := printed.ReadString('\n')
		*found = address.FindString(line)
		if err != nil {
			t.Fatal("the server did not start")
		}
	}
	return s
}

// command runs the program to its end.
func command(args ...string) (output string, status int) {
	process := exec.Command(program, args...)
	printed, _ := process.Output()
	return strings.TrimSpace(string(printed)), process.ProcessState.ExitCode()
}

// call makes a request of the API, given as "METHOD /path", and decodes a successful answer.
func (s *server) call(token, route, body string, answer any) error {
	method, path, _ := strings.Cut(route, " ")
	request := must(http.NewRequest(method, s.site+"/api/v1"+path, strings.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	} else if response.StatusCode >= 300 {
		return refusal(fmt.Sprintf("%s: %s", route, content))
	}
	return json.Unmarshal(content, answer)
}

// refusal is an answer, as opposed to a broken connection.
type refusal string

func (r refusal) Error() string { return string(r) }

func writeFile(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
