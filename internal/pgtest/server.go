package pgtest

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const superuser = "postgres"

// ErrNotInstalled is what Start returns on a machine without Postgres.
var ErrNotInstalled = errors.New("no initdb on PATH or under /usr/lib/postgresql")

// supervisor makes a cluster and runs it until its standard input closes, which also happens when
// the process that started it is killed. Each line of that input is an order to pg_ctl.
const supervisor = `
trap '' INT HUP PIPE
dir=$(mktemp -d /tmp/pgtest.XXXXXX) || exit 1
trap '"$BIN/pg_ctl" -D "$dir/data" -m immediate stop >/dev/null 2>&1; rm -rf "$dir"' EXIT
trap exit TERM
echo "$PASSWORD" >"$dir/password"
"$BIN/initdb" -D "$dir/data" -U "$SUPERUSER" --pwfile "$dir/password" -A password -E UTF8 --no-locale --no-sync >&2 || exit 1
order=start
while :; do
	"$BIN/pg_ctl" -D "$dir/data" -l "$dir/log" -w -o "$OPTIONS" $order >&2 </dev/null || { cat "$dir/log" >&2; exit 1; }
	echo ready
	read -r order || exit
done
`

// Server is a throwaway Postgres on the loopback interface.
type Server struct {
	port     int
	password string
	process  *exec.Cmd
	lifeline io.WriteCloser
	output   *bufio.Reader
	log      bytes.Buffer
}

// Start runs a new server with extra settings, each written as name=value.
func Start(settings ...string) (*Server, error) {
	bin, err := findBinaries()
	if err != nil {
		return nil, err
	}
	server := &Server{password: rand.Text(), process: exec.Command("sh", "-c", supervisor)}
	if server.port, err = freePort(); err != nil {
		return nil, err
	}
	settings = append([]string{
		fmt.Sprint("port=", server.port), "listen_addresses=127.0.0.1", "unix_socket_directories=",
		"fsync=off", "synchronous_commit=off", "full_page_writes=off",
	}, settings...)
	server.process.Dir = "/"
	server.process.Env = []string{
		"PATH=" + os.Getenv("PATH"), "LC_ALL=C", "BIN=" + bin, "SUPERUSER=" + superuser,
		"PASSWORD=" + server.password, "OPTIONS=-c " + strings.Join(settings, " -c "),
	}
	if err := detach(server.process); err != nil {
		return nil, err
	}
	return server, server.run()
}

func (s *Server) run() (err error) {
	s.process.Stderr = &s.log
	if s.lifeline, err = s.process.StdinPipe(); err != nil {
		return err
	}
	output, err := s.process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := s.process.Start(); err != nil {
		return err
	}
	s.output = bufio.NewReader(output)
	return s.awaitReady()
}

func (s *Server) awaitReady() error {
	if line, _ := s.output.ReadString('\n'); line != "ready\n" {
		err := s.process.Wait()
		return fmt.Errorf("%w: %s", err, &s.log)
	}
	return nil
}

// Halt shuts the server down and keeps its files. In the mode "fast" it takes leave of its clients,
// and "immediate" is a crash.
func (s *Server) Halt(mode string) error { return s.order("stop -m " + mode) }

// Resume starts a halted server again, on the same port.
func (s *Server) Resume() error { return s.order("start") }

func (s *Server) order(arguments string) error {
	if _, err := fmt.Fprintln(s.lifeline, arguments); err != nil {
		return err
	}
	return s.awaitReady()
}

// Stop ends the server and removes its files.
func (s *Server) Stop() {
	s.lifeline.Close()
	_ = s.process.Wait() // The supervisor's status is that of its last read, which always fails.
}

func findBinaries() (string, error) {
	if initdb, err := exec.LookPath("initdb"); err == nil {
		initdb, err = filepath.EvalSymlinks(initdb)
		return filepath.Dir(initdb), err
	}
	found, _ := filepath.Glob("/usr/lib/postgresql/[1-9][0-9]/bin/initdb")
	if len(found) == 0 {
		return "", ErrNotInstalled
	}
	return filepath.Dir(found[len(found)-1]), nil
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port, nil
}

// Program is the path of one of the installation's, such as pg_dump. Call it once a server has started.
func Program(name string) string {
	bin, _ := findBinaries() // they have been found before
	return filepath.Join(bin, name)
}
