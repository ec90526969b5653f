//go:build linux

package main

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// smallDisk is a tmpfs that only one studio's process has, so the machine's own disk is never filled.
type smallDisk struct {
	*server
	folder string
	bytes  int64
}

// mountScript keeps what the folder held, and then becomes the studio.
const mountScript = `cp -R "$0" "$0.before" && mount -t tmpfs -o size="$1" trial "$0" && cp -R "$0.before/." "$0" && shift && exec "$@"`

// onSmallDisk starts the studio in a mount namespace of its own, with a small disk over a folder.
func (s *server) onSmallDisk(folder string, mebibytes int64) smallDisk {
	private := []string{"unshare", "--user", "--map-root-user", "--mount", "--propagation", "private"}
	disk := smallDisk{s, s.path(folder), mebibytes << 20}
	s.must(os.MkdirAll(disk.folder, 0o700))
	if output, err := exec.Command(private[0], append(private[1:], "mount", "-t", "tmpfs", "-o", "size=1m", "trial", disk.folder)...).CombinedOutput(); err != nil {
		s.skip(fmt.Sprintf("a private tmpfs is not permitted here: %v %s", err, output))
	}
	s.wrapper = append(private, "sh", "-c", mountScript, disk.folder, fmt.Sprint(disk.bytes))
	s.start()
	return disk
}

// inside is a path on the disk, as seen from outside the namespace.
func (d smallDisk) inside(name string) string {
	return fmt.Sprintf("/proc/%d/root%s/%s", d.process.Process.Pid, d.folder, name)
}

// fill takes all the room but some.
func (d smallDisk) fill(leave int64) {
	var disk unix.Statfs_t
	d.must(unix.Statfs(d.inside(""), &disk))
	if disk.Type != unix.TMPFS_MAGIC || disk.Blocks*uint64(disk.Bsize) != uint64(d.bytes) {
		d.stop("%s is not the trial's own disk, so it was not filled", d.folder)
	}
	err := os.WriteFile(d.inside(".filler"), make([]byte, d.bytes+1), 0o600)
	if !errors.Is(err, syscall.ENOSPC) {
		d.stop("the disk did not fill: %v", err)
	}
	filler, err := os.Stat(d.inside(".filler"))
	d.must(err)
	d.must(os.Truncate(d.inside(".filler"), filler.Size()-leave))
}

func (d smallDisk) free() { d.must(os.Remove(d.inside(".filler"))) }

const diskIsFull = "disk is full"

func fullState(t *trial) {
	s := t.prepare(t.path("state"))
	s.flags = []string{"--uploads", t.path("uploads")}
	disk := s.onSmallDisk("state", 128)
	s.furnish(files, time.Second)
	people := &crowd{think: 300 * time.Millisecond, outage: diskIsFull}
	stop := s.gather(people, files)
	people.changes()
	disk.fill(0)
	t.await("changes to be refused", time.Minute, func() bool { return people.refusals() >= s.People })
	s.need(s.admin.get("/rules"))
	disk.free()
	changing, running := people.changes(), s.schedulesResume()
	stop()
	s.runsEnd()
	broken := s.brokenRuns(diskIsFull)
	t.must(s.process.Process.Signal(syscall.SIGSTOP)) // the disk goes with the process, so its files are read while it stands still
	t.must(os.CopyFS(t.path("after"), os.DirFS(disk.inside(""))))
	t.audit(t.path("after"), people.ledger.all())
	t.note("%d changes got 503 and Retry-After, pages could be read, and %d runs said that the disk is full", people.refusals(), broken)
	t.note("with room, changes resumed within %s and schedules within %s more; all %d acknowledged changes are there", changing, running, people.ledger.length())
}

// fullUploads also covers the typed copies of text files, which are kept beside the uploads.
func fullUploads(t *trial) {
	s := t.prepare(t.path("state"))
	s.flags = []string{"--uploads", t.path("uploads")}
	disk := s.onSmallDisk("uploads", 32)
	disk.fill(64 << 10)
	upload := func() reply { return s.admin.upload("mine.csv", strings.NewReader(orders(4000))) }
	try := func() reply {
		return s.admin.api("POST /dry-runs", `{"table_fqn": "orders0", "rules": [%s]}`, inRange(5))
	}
	refused, unread := upload(), try()
	t.expect(refused.asksToWait(http.StatusServiceUnavailable, diskIsFull), "%s", refused)
	t.expect(strings.Contains(unread.body, diskIsFull), "%s", unread)
	left, _ := os.ReadDir(disk.inside(""))
	t.expect(len(left) == len([]string{".cache", ".filler"}), "the upload left files behind: %v", left)
	disk.free()
	s.need(upload())
	s.expectRows(s.admin.ended(s.admin.call("POST /dry-runs", `{"table_fqn": "orders0", "rules": [%s]}`, inRange(5))), tableRows)
	t.note("an upload, and the first reading of a CSV file: “%s” Both work once there is room", refused.detail())
}

func fullExports(t *trial) {
	s := t.prepare(t.path("state"))
	s.flags = []string{"--export-dir", t.path("exports")}
	disk := s.onSmallDisk("exports", 1)
	s.makeLive("orders0", inRange(5))
	s.admin.call("POST /export-targets", `{"name": "uat", "kind": "file", "location": "checks.yml", "applies_to": "local.main.orders0"}`)
	export := func() (state resource, content string) {
		s.admin.api("POST /exports", `{"target": "uat", "table_fqn": "orders0"}`)
		t.await("the export", time.Minute, func() bool {
			state = s.admin.call("GET /exports", "").Items[0]
			return state.State != "exporting"
		})
		written, err := os.ReadFile(disk.inside("checks.yml"))
		t.must(err)
		return state, string(written)
	}
	_, first := export()
	s.makeLive("orders0", inRange(6))
	disk.fill(0)
	refused, kept := export()
	t.expect(refused.State == "failed" && strings.Contains(refused.Error, diskIsFull) && kept == first, "the export is %s: %s", refused.State, refused.Error)
	disk.free()
	done, second := export()
	t.expect(done.State == "current" && second != first, "with room, the export is %s: %s", done.State, done.Error)
	t.note("“%s” The next export succeeds", refused.Error)
}

// fullSpill is full when the engine first spills, and again when it fills after that.
func fullSpill(t *trial) {
	s := t.prepare(t.path("state"))
	s.flags = []string{"--uploads", t.path("uploads"), "--memory-limit", "128MiB"}
	disk := s.onSmallDisk("uploads", 1024)
	spill := func(others int) resource {
		query := fmt.Sprintf("SELECT count(DISTINCT concat(a.email, b.email)) < 0 AS condition FROM {{ input_view }} a CROSS JOIN {{ input_view }} b WHERE b.id < %d", others)
		return s.admin.ended(s.admin.call("POST /dry-runs", `{"table_fqn": "orders0", "rules": [{"check": {"function": "sql_query", "arguments": {"query": %q}}}]}`, query))
	}
	s.expectRows(spill(1), tableRows)
	var refused resource
	for _, others := range []int{60, 61} {
		disk.fill(4 << 20)
		refused = spill(others)
		s.expectBroken(refused, diskIsFull)
		disk.free()
		s.expectRows(spill(others), tableRows)
	}
	t.note("“%s” No rule is blamed, and the same run succeeds once there is room", refused.Error)
}
