-- +goose Up
CREATE TABLE dq_validation_runs (
    id          TEXT PRIMARY KEY,
    run_type    TEXT NOT NULL,
    status      TEXT NOT NULL,
    table_fqn   TEXT NOT NULL,
    tables      TEXT NOT NULL,
    started_by  TEXT NOT NULL,
    started_at  BIGINT NOT NULL,
    finished_at BIGINT NOT NULL,
    lease_until BIGINT NOT NULL,
    progress    DOUBLE PRECISION NOT NULL,
    passed      BOOLEAN NOT NULL,
    error       TEXT NOT NULL,
    table_key   TEXT NOT NULL,
    catalog_key TEXT NOT NULL,
    schema_key  TEXT NOT NULL
);
CREATE INDEX dq_validation_runs_by_time ON dq_validation_runs (run_type, started_at, id);
CREATE INDEX dq_validation_runs_by_table ON dq_validation_runs (table_key, run_type, started_at);
