// Package sparktest gives tests a Databricks workspace. Its SQL warehouse is real Spark with Delta,
// reached by the real driver. Its REST API, and the grants that it enforces, are a fake.
package sparktest

import (
	_ "embed"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

//go:embed supervise.py
var supervisor string

var errNotInstalled = errors.New("DQ_SPARK_PYTHON names no Python with pyspark and Delta: see CONTRIBUTING.md")

// membership is held until the test binary ends, which tells the supervisor that it is done.
var membership *flock.Flock

// sharedServer returns the address of the one Spark that serves all test binaries on the machine.
var sharedServer = sync.OnceValues(func() (string, error) {
	python := os.Getenv("DQ_SPARK_PYTHON")
	if jars, _ := filepath.Glob(filepath.Join(python, "../../delta/*.jar")); python == "" || len(jars) == 0 {
		return "", errNotInstalled
	}
	shared := filepath.Join(os.TempDir(), fmt.Sprint("dqstudio-spark-", os.Getuid()))
	if err := os.MkdirAll(shared, 0o700); err != nil {
		return "", err
	}
	membership = flock.New(filepath.Join(shared, "users.lock"))
	starting := flock.New(filepath.Join(shared, "start.lock"))
	if err := errors.Join(membership.RLock(), starting.Lock()); err != nil {
		return "", err
	}
	defer starting.Close()
	if address, _ := os.ReadFile(filepath.Join(shared, "address")); listens(string(address)) {
		return string(address), nil
	}
	return start(python, shared)
})

// Require skips the test without Spark, or fails it if DQ_REQUIRE_RIGS is 1.
func Require(t testing.TB) (address string) {
	t.Helper()
	address, err := sharedServer()
	if errors.Is(err, errNotInstalled) && os.Getenv("DQ_REQUIRE_RIGS") != "1" {
		t.Skip("skipped:", err)
	} else if err != nil {
		t.Fatal("starting Spark:", err)
	}
	return address
}

func start(python, shared string) (string, error) {
	reserved, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	address := reserved.Addr().String()
	reserved.Close()
	log, err := os.Create(filepath.Join(shared, "log"))
	if err != nil {
		return "", err
	}
	defer log.Close()
	process := exec.Command(python, "-c", "import os; os.setsid()\n"+supervisor, shared, strings.TrimPrefix(address, "127.0.0.1:"))
	process.Stdout, process.Stderr = log, log
	if err := process.Start(); err != nil {
		return "", err
	}
	ended := make(chan error, 1)
	go func() { ended <- process.Wait() }()
	for !listens(address) {
		select {
		case err := <-ended:
			return "", errors.Join(fmt.Errorf("it ended at once: see %s", log.Name()), err)
		case <-time.After(200 * time.Millisecond):
		}
	}
	return address, os.WriteFile(filepath.Join(shared, "address"), []byte(address), 0o600)
}

func listens(address string) bool {
	connection, err := net.Dial("tcp", address)
	if err == nil {
		connection.Close()
	}
	return err == nil
}
