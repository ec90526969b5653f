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
