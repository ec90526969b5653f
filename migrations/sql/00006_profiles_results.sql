-- +goose Up
CREATE TABLE dq_profiling_results (
    id              TEXT PRIMARY KEY,
    table_fqn       TEXT NOT NULL,
    taken_at        BIGINT NOT NULL,
    summary         TEXT NOT NULL,
    column_profiles TEXT NOT NULL,
    table_key       TEXT NOT NULL
);
CREATE INDEX dq_profiling_results_by_table ON dq_profiling_results (table_key, taken_at);
