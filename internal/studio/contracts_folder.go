package studio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/contract/formats"
	"dqstudio/rules/contract/registry"
)

// ContractFolder is a folder of contracts, and what applies to all of them.
type ContractFolder struct {
	Path     string
	Options  formats.Options
	WarnOnly bool
}

type folderWatch struct {
	ContractFolder
	mu sync.Mutex
	// listing describes the files as they were last read, at readAt.
	listing string
	readAt  time.Time
	// incomplete is set if something that stood in the way, such as a missing table, may yet change.
	incomplete bool
	problems   rules.Problems
	// unread says, by name, why each file that should give a contract gives none.
	unread map[string]string
}

const (
	folderPoll  = time.Second
	folderRetry = time.Minute
)

// folderKeeper stands for whoever started the studio, and so gave it the folder.
var folderKeeper = rules.Caller{Email: "the contracts folder", Grants: []rules.RoleMapping{{Role: rules.RoleAdmin}}}

// WatchFolder makes the folder's contracts live, and then follows its files until the context ends.
func (c *Contracts) WatchFolder(ctx context.Context) error {
	if err := c.readFolder(ctx, folderRetry); err != nil || c.folder.Path == "" {
		return err
	}
	go func() {
		for sleep(ctx, folderPoll); ctx.Err() == nil; sleep(ctx, folderPoll) {
			if err := c.readFolder(ctx, folderRetry); err != nil && ctx.Err() == nil {
				slog.WarnContext(ctx, "the folder of contracts could not be read", "error", err)
				sleep(ctx, folderRetry)
			}
		}
	}()
	return nil
}

// Folder says what is wrong with the folder's files, to those who may write contracts anywhere.
func (c *Contracts) Folder(caller rules.Caller) registry.Folder {
	c.folder.mu.Lock()
	defer c.folder.mu.Unlock()
	folder := registry.Folder{IsSet: c.folder.Path != ""}
	if caller.Can(rules.MayAuthor, everywhere) {
		folder.Problems = c.folder.problems
	}
	return folder
}

// readFolder does nothing unless a file has changed, or a table has been missing for longer than retry.
func (c *Contracts) readFolder(ctx context.Context, retry time.Duration) error {
	f := &c.folder
	if f.Path == "" {
		return nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	paths, err := formats.Find(f.Path)
	if err != nil {
		return err
	}
	var listing strings.Builder
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(&listing, path, info.Size(), info.ModTime().UnixNano())
		}
	}
	if listing.String() == f.listing && !f.readAt.IsZero() && (!f.incomplete || time.Since(f.readAt) < retry) {
		return nil
	}
	ctx = warehouse.AsApp(ctx)
	reading := folderReading{ContractFolder: f.ContractFolder, contents: map[string]rules.Content{}, files: map[string]string{}, unread: map[string]string{}}
	reading.locator = reading.locator.Among(c.tables.Names(ctx, folderKeeper, rules.MayView))
	for _, path := range paths {
		reading.file(path)
	}
	if err := c.adopt(ctx, &reading); err != nil {
		return err
	}
	for _, problem := range reading.problems {
		if !slices.Contains(f.problems, problem) {
			slog.WarnContext(ctx, "a file of contracts has a problem", "problem", problem.String())
		}
	}
	f.unread = reading.unread
	f.listing, f.readAt, f.incomplete, f.problems = listing.String(), time.Now(), reading.incomplete, reading.problems
	return nil
}

// folderReading is one look at the folder.
type folderReading struct {
	ContractFolder
	locator registry.Locator
	// contents and files hold each contract and the name of its file, by its document's id.
	contents map[string]rules.Content
	files    map[string]string
	problems rules.Problems
	unread   map[string]string
	// others are the files that are well formed, and are no contracts.
	others     []string
	incomplete bool
}

// refuse reports a file that gives no contract.
func (r *folderReading) refuse(name string, err error) {
	r.unread[name] = err.Error()
	r.report(name, rules.ProblemsOf(err))
}

func (r *folderReading) report(name string, problems rules.Problems) {
	for _, problem := range problems {
		r.problems = append(r.problems, rules.Problem{Field: name, Message: problem.String()})
	}
}

func (r *folderReading) file(path string) {
	name, _ := filepath.Rel(r.Path, path) // Find made the one from the other
	name = filepath.ToSlash(name)
	file, err := formats.ReadFile(path, r.Options)
	if errors.Is(err, formats.ErrNoContract) {
		r.others = append(r.others, name)
		return
	} else if _, forUsers := errors.AsType[*rules.Error](err); err != nil && !forUsers {
		err = errors.New("the file cannot be opened")
	}
	r.report(name, file.Problems.Blocking())
	if err != nil {
		r.refuse(name, err)
	}
	for _, entry := range file.Entries {
		c, id := entry.Contract(), contractDocumentID(entry.ID)
		settings := registry.Settings{Tables: r.locator.Map(c, registry.Settings{}), WarnOnly: r.WarnOnly, File: name}
		if r.Options.FreshnessColumn != nil && len(c.Tables) == 1 && file.Project == nil {
			settings.FreshnessColumn = r.Options.FreshnessColumn(c.Tables[0].Location)
		}
		content, err := registry.New(c, entry.Text(), settings).Content()
		if other, taken := r.files[id]; taken {
			err = fmt.Errorf("the id %s is that of the contract in %s too", c.ID, other)
		}
		r.report(name, c.Problems.Blocking())
		if err != nil {
			r.refuse(name, err)
			continue
		}
		r.contents[id], r.files[id] = content, name
		r.incomplete = r.incomplete || len(settings.Tables) < len(c.Tables)+len(c.References()) ||
			slices.ContainsFunc(content.Tables, func(table rules.TableName) bool { return !r.locator.Exists(table) })
	}
}

// adopt makes each changed contract live, and retires those whose files have gone. The contract of a
// file that has become unreadable stays as it was.
func (c *Contracts) adopt(ctx context.Context, reading *folderReading) error {
	ids := make([]string, 0, len(reading.contents))
	for id := range reading.contents {
		ids = append(ids, id)
	}
	stored, err := c.state.DocumentsByID(ctx, ids)
	if err != nil {
		return err
	}
	earlier, err := c.List(ctx, folderKeeper, ContractFilter{DocumentFilter: rules.DocumentFilter{Status: rules.StatusLive, Source: rules.SourceFolder}})
	if err != nil {
		return err
	}
	for _, d := range earlier.Items {
		_, settings := registry.Split(d.Approved.Body)
		_, kept := reading.contents[d.ID]
		if !kept && slices.Contains(reading.others, settings.File) {
			reading.refuse(settings.File, formats.ErrNoContract)
		}
		if !kept && reading.unread[settings.File] == "" {
			retirement := d.Approved.Content
			retirement.Retires = true
			ids, stored[d.ID], reading.contents[d.ID] = append(ids, d.ID), d, retirement
		}
	}
	var attempts []Attempt
	var targets []Target
	for _, id := range ids {
		d, content := stored[id], reading.contents[id]
		if d.Source == rules.SourceFolder && d.IsLive() && d.Approved.Body == content.Body && !content.Retires {
			continue
		} else if d.Source != rules.SourceFolder && (d.IsLive() || d.IsOpen()) {
			reading.refuse(reading.files[id], errors.New("a contract with its id is reviewed in the studio: retire that one first, or choose another id"))
			reading.incomplete = true
			continue
		}
		d.ID, d.Kind, d.Source, d.Origin = id, rules.KindContract, rules.SourceFolder, cmp.Or(d.Origin, digest(content.Body))
		adopted, err := d.Adopt(content, newStep(folderKeeper, d.Current.Number, ""))
		attempts, targets = append(attempts, Attempt{Document: adopted, Err: err}), append(targets, Target{id, d.Current.Number})
	}
	return c.reviews.commit(ctx, folderKeeper, attempts, targets) // If another process wins, it has read the same files.
}
