package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"

	"dqstudio/internal/pgtest"
)

// postgres starts a server with default settings but for its cache, and loads the tables into it.
func (s *stage) postgres() []contender {
	s.duckdb(views(s.sixMillion()) + "COPY lineitem TO 'lineitem.csv'; COPY orders TO 'orders.csv'")
	if s.err != nil {
		return nil
	}
	log.Print("loading Postgres")
	server, err := pgtest.Start("shared_buffers=2GB", "wal_level=minimal", "max_wal_senders=0")
	s.err = err
	if err != nil {
		return nil
	}
	s.cleanups = append(s.cleanups, server.Stop)
	address := server.URL("postgres")
	if s.err = s.loadPostgres(address); s.err != nil {
		return nil
	}
	config, _ := pgx.ParseConfig(address) // It has just been connected to.
	source := fmt.Sprintf("type: postgres\nname: bench\nconnection: {host: %s, port: %d, database: postgres, user: %s, password: %q}\n", config.Host, config.Port, config.User, config.Password)
	byHand := s.baseline(s.embedded("lineitem/postgres.sql"), address)
	byHand.read = func(output []byte) (counts, error) { return readBaseline(output, nil) }
	return []contender{
		s.ours(s.embedded("lineitem/rules.yml"), []string{"lineitem", "orders"}, "--source", address),
		byHand,
		s.soda(strings.ReplaceAll(s.embedded("lineitem/soda.yml"), "bench/main/", "bench/postgres/public/"), source),
	}
}

func (s *stage) loadPostgres(address string) error {
	conn, err := pgx.Connect(s.ctx, address)
	if err != nil {
		return err
	}
	defer conn.Close(s.ctx)
	if _, err := conn.Exec(s.ctx, "BEGIN;"+s.embedded("lineitem/postgres-tables.sql")); err != nil {
		return err
	}
	for _, table := range []string{"lineitem", "orders"} {
		file, err := os.Open(filepath.Join(s.dir, table+".csv"))
		if err != nil {
			return err
		}
		defer file.Close()
		if _, err := conn.PgConn().CopyFrom(s.ctx, file, "COPY "+table+" FROM STDIN (FORMAT csv, HEADER, FREEZE)"); err != nil {
			return err
		}
	}
	_, err = conn.Exec(s.ctx, "ANALYZE; COMMIT")
	return err
}
