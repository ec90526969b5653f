package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"github.com/pressly/goose/v3"
	goosedb "github.com/pressly/goose/v3/database"
	"golang.org/x/sync/errgroup"

	"dqstudio/migrations"
	"dqstudio/rules/lists"
)

// migrateDelta takes no lock: every statement may be repeated, so two processes can do it at once.
func migrateDelta(ctx context.Context, session *deltaSession, held holding) error {
	var steps []*goose.Migration
	for _, m := range migrations.All() {
		if held.has(m) {
			up := func(ctx context.Context, _ *sql.DB) error { return applyToDelta(ctx, session, m) }
			steps = append(steps, goose.NewGoMigration(m.Version, &goose.GoFunc{RunDB: up}, nil))
		}
	}
	versions, err := goosedb.NewStoreFromQuerier(migrationsTable, deltaVersions{})
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectCustom, session.pool, nil,
		goose.WithStore(retriedVersions{versions, session}), goose.WithIsolateDDL(true), goose.WithGoMigrations(steps...), eitherOrder)
	if err != nil {
		return err
	}
	return migrate(ctx, provider)
}

func applyToDelta(ctx context.Context, session *deltaSession, m migrations.Migration) error {
	var creating errgroup.Group
	creating.SetLimit(4)
	for _, statement := range m.Statements {
		creating.Go(func() error {
			spelled, err := forDelta(statement)
			if err == nil && spelled != "" {
				_, err = session.ExecContext(ctx, spelled)
			}
			return err
		})
	}
	return creating.Wait()
}

// serializable makes two writes that add the same id conflict, since Delta has no unique keys.
const serializable = " USING DELTA TBLPROPERTIES ('delta.isolationLevel' = 'Serializable')"

// forDelta respells a migration's statement. Delta has no indexes.
func forDelta(statement string) (string, error) {
	if strings.HasPrefix(statement, "CREATE INDEX ") {
		return "", nil
	}
	table, ok := migrations.TableOf(statement)
	if !ok {
		return "", fmt.Errorf("a migration has no spelling for Delta: %s", statement)
	}
	columns := lists.Map(table.Columns, func(c migrations.Column) string {
		return "`" + c.Name + "` " + strings.Replace(c.Type, "TEXT", "STRING", 1) + " NOT NULL"
	})
	return "CREATE TABLE IF NOT EXISTS " + table.Name + " (" + strings.Join(columns, ", ") + ")" + serializable, nil
}

// deltaVersions is goose's own SQL.
type deltaVersions struct{}

func (deltaVersions) CreateTable(name string) string {
	return "CREATE TABLE IF NOT EXISTS " + name + " (version_id BIGINT, is_applied BOOLEAN, tstamp TIMESTAMP)" + serializable
}

func (deltaVersions) InsertVersion(name string) string {
	return "MERGE INTO " + name + ` t USING (SELECT ? AS version_id, ? AS is_applied, current_timestamp() AS tstamp) s
		ON t.version_id = s.version_id WHEN NOT MATCHED THEN INSERT *`
}

func (deltaVersions) DeleteVersion(name string) string {
	return "DELETE FROM " + name + " WHERE version_id = ?"
}

func (deltaVersions) GetMigrationByVersion(name string) string {
	return "SELECT tstamp, is_applied FROM " + name + " WHERE version_id = ?"
}

func (deltaVersions) ListMigrations(name string) string {
	return "SELECT DISTINCT version_id, is_applied FROM " + name + " ORDER BY version_id DESC"
}

func (deltaVersions) GetLatestVersion(name string) string {
	return "SELECT max(version_id) FROM " + name
}

// retriedVersions sends goose's writes through the session, which tries again after a conflict.
type retriedVersions struct {
	goosedb.Store
	session *deltaSession
}

func (r retriedVersions) CreateVersionTable(ctx context.Context, _ goosedb.DBTxConn) error {
	return r.Store.CreateVersionTable(ctx, r.session)
}

func (r retriedVersions) Insert(ctx context.Context, _ goosedb.DBTxConn, request goosedb.InsertRequest) error {
	return r.Store.Insert(ctx, r.session, request)
}
