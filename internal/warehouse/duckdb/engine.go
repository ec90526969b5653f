//go:build cgo

package duckdb

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	driver "github.com/duckdb/duckdb-go/v2"
	"golang.org/x/sync/semaphore"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

// defaultMemoryLimit keeps the whole process under 2 GiB.
const defaultMemoryLimit = "1536MiB"

var memorySize = regexp.MustCompile(`(?i)^\d+(\.\d+)? ?[MGT]i?B$`)

// Config says which files an Engine may read, and within what limits.
type Config struct {
	// Catalogs maps a catalog's name to the folder that holds its tables.
	Catalogs map[string]string
	// Files maps a table's name to its file, or to its folder of Parquet parts.
	Files map[string]string
	// CacheDir is where the engine keeps typed copies and what does not fit in memory, in a folder
	// that Close removes. The default is the system's temporary folder.
	CacheDir string
	// QueryTimeout stops a statement; zero is no limit.
	QueryTimeout time.Duration
	// MemoryLimit is a size such as "4GiB", past which work spills to CacheDir.
	MemoryLimit string
}

// Engine is a warehouse.Engine on an embedded DuckDB.
type Engine struct {
	db             *sql.DB
	files          *fileSet
	relations      *relations
	scratch        string
	releaseScratch func() error
	queryTimeout   time.Duration
	conversions    *semaphore.Weighted
	outOfRoom      atomic.Bool
}

// New starts an engine that can reach the configured files and nothing else.
func New(config Config) (*Engine, error) {
	memoryLimit := cmp.Or(config.MemoryLimit, defaultMemoryLimit)
	if !memorySize.MatchString(memoryLimit) {
		return nil, rules.Errorf(rules.ErrInvalid, "the memory limit is a size, not %q: write it as 4GiB or 800MB", memoryLimit)
	}
	files, err := newFileSet(config)
	if err != nil {
		return nil, err
	}
	scratch, releaseScratch, err := makeScratch(config.CacheDir)
	if err != nil {
		return nil, fmt.Errorf("making the cache folder: %w", err)
	}
	options := url.Values{
		"autoinstall_known_extensions": {"false"},
		"autoload_known_extensions":    {"false"},
		"allow_community_extensions":   {"false"},
		"allow_persistent_secrets":     {"false"},
		"enable_external_file_cache":   {"false"},
		"memory_limit":                 {memoryLimit},
		"temp_directory":               {filepath.Join(scratch, "spill")},
	}
	connector, err := driver.NewConnector("?"+options.Encode(), trackProgress)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("starting DuckDB: %w", err), releaseScratch())
	}
	db := sql.OpenDB(connector)
	db.SetMaxIdleConns(8)
	e := &Engine{
		db: db, files: files, relations: newRelations(db),
		conversions: semaphore.NewWeighted(maxConversions), scratch: scratch, releaseScratch: releaseScratch, queryTimeout: config.QueryTimeout,
	}
	if err := e.lockDown(); err != nil {
		return nil, errors.Join(fmt.Errorf("starting DuckDB: %w", err), e.Close())
	}
	return e, nil
}

// lockDown is the first of two defences; checkStatement is the second.
func (e *Engine) lockDown() error {
	ctx := context.Background()
	conn, err := e.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := registerFunctions(conn); err != nil {
		return err
	}
	folders, files := e.files.allowed()
	// Cached footers would pile up and might go stale in a server, but not in a single command.
	cacheFooters := strconv.FormatBool(len(e.files.catalogs) == 0)
	_, err = conn.ExecContext(ctx, `
		SET GLOBAL TimeZone = 'UTC';
		SET GLOBAL Calendar = 'gregorian';
		SET GLOBAL parquet_metadata_cache = `+cacheFooters+`;
		SET allowed_directories = `+textList(append(folders, e.scratch, literalPattern(e.scratch)))+`;
		SET allowed_paths = `+textList(files)+`;
		SET enable_external_access = false;
		SET allowed_configs = ['enable_progress_bar', 'enable_progress_bar_print', 'max_temp_directory_size'];
		SET lock_configuration = true`)
	return err
}

// Dialect implements warehouse.Engine.
func (e *Engine) Dialect() rules.Dialect { return rules.DuckDB }

// Close stops any reading in progress and removes the engine's cache.
func (e *Engine) Close() error {
	e.relations.close()
	return errors.Join(e.db.Close(), e.releaseScratch())
}

func textList(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = warehouse.QuoteText(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
