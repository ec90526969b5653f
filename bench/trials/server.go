//go:build linux

package main

import (
	"bufio"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/store"
)

// server is a `dqstudio serve` of the trial's own, on this machine.
type server struct {
	*trial
	state string
	// flags follow the usual ones, and wrapper is a command that execs the rest of its arguments.
	flags, wrapper, env []string

	process *exec.Cmd
	// site stays the same when the process is started again.
	site string
	// admin sets the trial up, and approver approves the admin's rules.
	admin, approver client
	staff           []client
}

// prepare makes the tables, and a state with a token for everyone.
func (t *trial) prepare(state string) *server {
	s := &server{trial: t, state: state}
	t.writeTables()
	stored, err := store.Open(t.ctx, state)
	t.must(err)
	defer stored.Close()
	connections := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 4 * t.People}}
	t.cleanup(connections.CloseIdleConnections)
	enrol := func(name, group string) client {
		token, err := studio.OperatorToken(t.ctx, stored.State, rules.Person{Email: name + "@example.com", Groups: []string{group}})
		t.must(err)
		return client{s, connections, token}
	}
	s.admin, s.approver = enrol("admin", "admins"), enrol("approver", "admins")
	for i := range t.People {
		s.staff = append(s.staff, enrol(fmt.Sprint("person", i), "stewards"))
	}
	t.cleanup(s.kill)
	return s
}

var printedSite = regexp.MustCompile(`http://\S+`)

// start returns once the studio has said where it is.
func (s *server) start() *server {
	address := "127.0.0.1:0"
	if s.site != "" {
		address = strings.TrimPrefix(s.site, "http://")
	}
	usual := []string{s.Program, "serve", "--addr", address, "--state", s.state, "--tables", s.path("tables")}
	command := slices.Concat(s.wrapper, usual, s.flags)
	log, err := os.OpenFile(s.path("log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	s.must(err)
	defer log.Close()
	s.process = exec.Command(command[0], command[1:]...)
	s.process.Dir, s.process.Stderr, s.process.Env = s.dir, log, append([]string{"PATH=" + os.Getenv("PATH")}, s.env...)
	output, err := s.process.StdoutPipe()
	s.must(err)
	s.must(s.process.Start())
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		s.stop("the studio did not start: %s", s.log())
	} else if s.site == "" {
		s.site = printedSite.FindString(line)
	}
	return s
}

func (s *server) kill() {
	if s.process != nil && s.process.Process != nil {
		_ = s.process.Process.Signal(syscall.SIGKILL) // it may have ended already
		_ = s.process.Wait()
		s.process = nil
	}
}

func (s *server) log() string {
	logged, _ := os.ReadFile(s.path("log")) // none is an empty one
	return string(logged)
}

// usage is what a process holds. Memory is in MiB.
type usage struct{ resident, heap, goroutines, files float64 }

func (s *server) usage() usage {
	metrics := s.admin.need(s.admin.get("/metrics")).body
	value := func(name string) float64 { return s.number(metrics, `(?m)^`+name+` (\S+)$`) }
	return usage{value("process_resident_memory_bytes") / (1 << 20), value("go_memstats_heap_inuse_bytes") / (1 << 20), value("go_goroutines"), value("process_open_fds")}
}

func (s *server) cpuSeconds() float64 {
	return s.number(s.need(s.admin.get("/metrics")).body, `(?m)^process_cpu_seconds_total (\S+)$`)
}

// peak is the most resident memory that the process has had, in MiB.
func (s *server) peak() float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.Process.Pid))
	s.must(err)
	return s.number(string(status), `VmHWM:\s+(\d+)`) / (1 << 10)
}

func (t *trial) number(text, pattern string) float64 {
	number, err := strconv.ParseFloat(firstMatch(regexp.MustCompile(pattern), text), 64)
	t.must(err)
	return number
}

func firstMatch(pattern *regexp.Regexp, text string) string {
	if found := pattern.FindStringSubmatch(text); found != nil {
		return found[1]
	}
	return ""
}
