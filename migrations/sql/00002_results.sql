-- Results may live in another database than state, so nothing here is joined to it.

-- +goose Up
CREATE TABLE dq_run_results (
    id         TEXT PRIMARY KEY,
    outcome    TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX dq_run_results_by_expiry ON dq_run_results (expires_at);
CREATE INDEX dq_run_results_by_time ON dq_run_results (created_at);

CREATE TABLE dq_quarantine_records (
    id         TEXT PRIMARY KEY,
    run_id     TEXT NOT NULL,
    first_row  BIGINT NOT NULL,
    row_count  BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    check_keys TEXT NOT NULL,
    row_data   TEXT NOT NULL
);
CREATE INDEX dq_quarantine_records_by_run ON dq_quarantine_records (run_id, first_row, row_count);
CREATE INDEX dq_quarantine_records_by_time ON dq_quarantine_records (created_at);

CREATE TABLE dq_metrics (
    id                   TEXT PRIMARY KEY,
    run_id               TEXT NOT NULL,
    run_name             TEXT NOT NULL,
    input_location       TEXT NOT NULL,
    output_location      TEXT NOT NULL,
    quarantine_location  TEXT NOT NULL,
    checks_location      TEXT NOT NULL,
    rule_set_fingerprint TEXT NOT NULL,
    metric_name          TEXT NOT NULL,
    metric_value         TEXT NOT NULL,
    run_time             BIGINT NOT NULL,
    error_column_name    TEXT NOT NULL,
    warning_column_name  TEXT NOT NULL,
    user_metadata        TEXT NOT NULL
);
CREATE INDEX dq_metrics_by_run ON dq_metrics (run_id);
CREATE INDEX dq_metrics_by_time ON dq_metrics (run_time);

CREATE TABLE dq_profiling_results (
    id              TEXT PRIMARY KEY,
    table_fqn       TEXT NOT NULL,
    taken_at        BIGINT NOT NULL,
    summary         TEXT NOT NULL,
    column_profiles TEXT NOT NULL,
    table_key       TEXT NOT NULL
);
CREATE INDEX dq_profiling_results_by_table ON dq_profiling_results (table_key, taken_at);
