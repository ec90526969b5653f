//go:build cgo && unix

package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"dqstudio/internal/studio"
	"dqstudio/migrations"
	"dqstudio/rules"
	"dqstudio/store"
)

// workspace is a built one: a folder of tables, and a state in SQLite.
type workspace struct {
	shape
	dir string
}

func (w workspace) tables() string { return filepath.Join(w.dir, "tables") }
func (w workspace) state() string  { return filepath.Join(w.dir, "state") }

// build returns the workspace that is kept in a folder, and makes it first unless it is of today's
// date and storage format. An older one would have schedules due.
func (s shape) build(ctx context.Context, cache string) (workspace, error) {
	home := filepath.Join(cache, fmt.Sprint(int(s), "-schemas"))
	stamp := sha256.Sum256(fmt.Append(nil, migrations.All(), time.Now().Format(time.DateOnly)))
	w := workspace{s, filepath.Join(home, fmt.Sprintf("%x", stamp[:4]))}
	finished := filepath.Join(w.dir, "finished")
	if _, err := os.Stat(finished); err == nil {
		return w, nil
	}
	log.Print("building ", s)
	if err := errors.Join(os.RemoveAll(home), s.writeTables(w.tables())); err != nil {
		return w, err
	}
	stored, err := store.Open(ctx, w.state())
	if err != nil {
		return w, err
	}
	site, err := openSite(w, stored, w.dir)
	if err != nil {
		return w, err
	}
	b := &builder{site: site, ctx: ctx}
	for _, step := range []func(){b.organise, b.writeRules, b.writeDocuments, b.playHistory, b.export} {
		b.do(func() error { step(); return b.err })
	}
	if err := errors.Join(b.err, site.close()); err != nil {
		return w, fmt.Errorf("build the workspace: %w", err)
	}
	return w, os.WriteFile(finished, nil, 0o600)
}

// builder fills a workspace. One table's rules and runs, and every other document, go through the
// studio's own operations. The other tables' are copies, which go straight to the store. After the
// first error, its steps do nothing.
type builder struct {
	*site
	ctx                      context.Context
	admin, steward, approver rules.Caller
	// live holds each table's rules in the model's order, and contracts each table's contract.
	live      map[rules.TableName][]rules.Document
	contracts map[rules.TableName]rules.Document
	// schedules holds the id of each schema's.
	schedules map[string]string
	err       error
}

func (b *builder) do(step func() error) {
	if b.err == nil {
		b.err = step()
	}
}

// get is do for a step that gives a value.
func get[T any](b *builder, step func() (T, error)) (value T) {
	b.do(func() (err error) {
		value, err = step()
		return err
	})
	return value
}

func errOf[T any](_ T, err error) error { return err }

func team(schema string) string { return schema + "-team" }

// The people who are timed. The second may approve and run in the probed schema, and see no other.
var (
	admin  = rules.Person{Email: "admin@example.com", Groups: []string{adminGroup}}
	scoped = rules.Person{Email: "scoped@example.com", Groups: []string{team(probed)}}
)

func (b *builder) caller(person rules.Person) rules.Caller {
	return get(b, func() (rules.Caller, error) { return b.Access.CallerOf(b.ctx, person) })
}

// organise gives each schema a team, an owner, a domain and schedules.
func (b *builder) organise() {
	b.admin, b.schedules = b.caller(admin), map[string]string{}
	b.steward = b.caller(rules.Person{Email: "steward@example.com", Groups: admin.Groups})
	b.approver = b.caller(rules.Person{Email: "approver@example.com", Groups: admin.Groups})
	notSoon := rules.Timing{Cron: time.Now().AddDate(0, 0, 3).Format("0 6 * * Mon")}
	for n, schema := range b.schemas() {
		place := tableOf(schema, 0).SchemaName()
		for _, role := range []rules.Role{rules.RoleApprover, rules.RoleRunner} {
			b.do(func() error { return errOf(b.Access.MapGroup(b.ctx, b.admin, role, team(schema), place.String())) })
		}
		for i := range 3 {
			member := rules.Person{Email: fmt.Sprintf("%s.%d@example.com", schema, i), Groups: []string{team(schema)}}
			b.do(func() error { return errOf(b.Access.SavePerson(b.ctx, b.admin, member)) })
		}
		b.do(func() error {
			return b.Tables.Assign(b.ctx, b.admin, []rules.TableName{place}, studio.Assignment{Owner: new(team(schema)), Domain: new(fmt.Sprint("Domain", n%5))})
		})
		b.do(func() error {
			own := []rules.TableName{tableOf(schema, 7), tableOf(schema, 17), tableOf(schema, 27)}
			return b.Tables.Assign(b.ctx, b.admin, own, studio.Assignment{Owner: new(schema + ".0@example.com")})
		})
		b.schedules[schema] = get(b, func() (rules.Schedule, error) {
			return b.Schedules.Save(b.ctx, b.admin, rules.Schedule{Name: "All of " + schema, Timing: notSoon, Scope: rules.RunScope{Places: []rules.TableName{place}}})
		}).ID
		for i := range schedulesPerSchema - 1 {
			table := tableOf(schema, i)
			own := rules.Schedule{Name: "Only " + table.String(), Timing: notSoon, Scope: rules.RunScope{Places: []rules.TableName{table}}}
			b.do(func() error { return errOf(b.Schedules.Save(b.ctx, b.admin, own)) })
		}
	}
}

// export gives every table a target, and records an export of four in five.
func (b *builder) export() {
	target := get(b, func() (rules.ExportTarget, error) {
		return b.Exports.SaveTarget(b.ctx, b.admin, b.Exports.BlankTarget())
	})
	statuses := get(b, func() (rules.Page[rules.ExportStatus], error) {
		return b.Exports.Statuses(b.ctx, b.admin, rules.ExportFilter{})
	})
	for i, status := range statuses.Items {
		record := rules.ExportRecord{
			Head: rules.Head{ID: studio.ExportID(target.Name, status.Table)}, Target: target.Name, Table: status.Table, Home: status.Home,
			Destination: status.Destination().Key(), Digest: status.Digest, Documents: status.Live, ExportedBy: b.approver.Email, ExportedAt: time.Now(),
		}
		record.Record(rules.AuditEntry{
			At: time.Now(), Actor: record.ExportedBy, Action: rules.ActionUpdate, Subject: rules.SubjectExport, Summary: "Exported the live rules of " + status.Table.String(),
		})
		if i%5 > 0 && status.Table != probedTable {
			b.do(func() error { return b.stored.State.SaveExportRecord(b.ctx, record) })
		}
	}
}
