-- A table with `revision` and `writer` holds rows that the studio changes by itself, each by one
-- conditional write. The record is in `body`, as JSON, and the other columns are for finding it.

-- +goose Up
CREATE TABLE dq_validation_runs (
    id            TEXT PRIMARY KEY,
    run_type      TEXT NOT NULL,
    status        TEXT NOT NULL,
    table_fqn     TEXT NOT NULL,
    tables        TEXT NOT NULL,
    suite         TEXT NOT NULL,
    title         TEXT NOT NULL,
    result_path   TEXT NOT NULL,
    started_by    TEXT NOT NULL,
    batch_id      TEXT NOT NULL,
    schedule_id   TEXT NOT NULL,
    sample_size   BIGINT NOT NULL,
    new_rows_only BOOLEAN NOT NULL,
    started_at    BIGINT NOT NULL,
    began_at      BIGINT NOT NULL,
    finished_at   BIGINT NOT NULL,
    process_id    TEXT NOT NULL,
    lease_until   BIGINT NOT NULL,
    progress      DOUBLE PRECISION NOT NULL,
    passed        BOOLEAN NOT NULL,
    totals        TEXT NOT NULL,
    error         TEXT NOT NULL,
    plain_error   BOOLEAN NOT NULL,
    recorded      BOOLEAN NOT NULL,
    unsettled     BOOLEAN NOT NULL,
    kind          TEXT NOT NULL,
    document_id   TEXT NOT NULL,
    suite_key     TEXT NOT NULL,
    table_key     TEXT NOT NULL,
    catalog_key   TEXT NOT NULL,
    schema_key    TEXT NOT NULL
);
CREATE INDEX dq_validation_runs_by_time ON dq_validation_runs (started_at, id);
CREATE INDEX dq_validation_runs_by_type ON dq_validation_runs (run_type, started_at, id);
CREATE INDEX dq_validation_runs_by_status ON dq_validation_runs (status, passed, started_at, id);
CREATE INDEX dq_validation_runs_by_person ON dq_validation_runs (started_by, started_at, id);
CREATE INDEX dq_validation_runs_by_catalog ON dq_validation_runs (catalog_key, started_at, id);
CREATE INDEX dq_validation_runs_by_schema ON dq_validation_runs (schema_key, started_at, id);
CREATE INDEX dq_validation_runs_by_table ON dq_validation_runs (table_key, started_at, id);
CREATE INDEX dq_validation_runs_by_suite ON dq_validation_runs (suite_key, started_at);
CREATE INDEX dq_validation_runs_by_document ON dq_validation_runs (document_id, started_at, id);
CREATE INDEX dq_validation_runs_by_schedule ON dq_validation_runs (schedule_id, started_at, id);
CREATE INDEX dq_validation_runs_by_batch ON dq_validation_runs (batch_id, started_at, id);
CREATE INDEX dq_validation_runs_unsettled ON dq_validation_runs (unsettled, started_at, id);

CREATE TABLE dq_schedule_configs (
    id            TEXT PRIMARY KEY,
    revision      BIGINT NOT NULL,
    changes       TEXT NOT NULL,
    name          TEXT NOT NULL,
    timing        TEXT NOT NULL,
    run_scope     TEXT NOT NULL,
    sample_size   BIGINT NOT NULL,
    new_rows_only BOOLEAN NOT NULL,
    paused        BOOLEAN NOT NULL,
    deleted       BOOLEAN NOT NULL,
    next_run_at   BIGINT NOT NULL,
    last_run_at   BIGINT NOT NULL
);

CREATE TABLE dq_standings (
    id            TEXT PRIMARY KEY,
    revision      BIGINT NOT NULL,
    writer        TEXT NOT NULL,
    body          TEXT NOT NULL,
    failed_run_id TEXT NOT NULL,
    run_id        TEXT NOT NULL,
    document_id   TEXT NOT NULL,
    table_key     TEXT NOT NULL,
    catalog_key   TEXT NOT NULL,
    schema_key    TEXT NOT NULL
);

CREATE TABLE dq_incidents (
    id          TEXT PRIMARY KEY,
    revision    BIGINT NOT NULL,
    writer      TEXT NOT NULL,
    body        TEXT NOT NULL,
    status      TEXT NOT NULL,
    severity    TEXT NOT NULL,
    opened_at   BIGINT NOT NULL,
    closed_at   BIGINT NOT NULL,
    last_run_id TEXT NOT NULL,
    document_id TEXT NOT NULL,
    owner_key   TEXT NOT NULL,
    suite_key   TEXT NOT NULL,
    table_key   TEXT NOT NULL,
    catalog_key TEXT NOT NULL,
    schema_key  TEXT NOT NULL
);
CREATE INDEX dq_incidents_by_time ON dq_incidents (opened_at, id);
CREATE INDEX dq_incidents_by_closing ON dq_incidents (closed_at, opened_at, id);
CREATE INDEX dq_incidents_by_suite ON dq_incidents (suite_key, closed_at);
CREATE INDEX dq_incidents_by_run ON dq_incidents (last_run_id);

CREATE TABLE dq_alert_deliveries (
    id         TEXT PRIMARY KEY,
    revision   BIGINT NOT NULL,
    writer     TEXT NOT NULL,
    body       TEXT NOT NULL,
    status     TEXT NOT NULL,
    recipient  TEXT NOT NULL,
    attempts   BIGINT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX dq_alert_deliveries_by_time ON dq_alert_deliveries (created_at, id);
CREATE INDEX dq_alert_deliveries_by_status ON dq_alert_deliveries (status, created_at, id);

CREATE TABLE dq_notices (
    id          TEXT PRIMARY KEY,
    topic       TEXT NOT NULL,
    recipients  TEXT NOT NULL,
    actor       TEXT NOT NULL,
    subject     TEXT NOT NULL,
    detail      TEXT NOT NULL,
    link        TEXT NOT NULL,
    awaits      TEXT NOT NULL,
    created_at  BIGINT NOT NULL,
    catalog_key TEXT NOT NULL,
    schema_key  TEXT NOT NULL
);
CREATE INDEX dq_notices_by_time ON dq_notices (created_at, id);

CREATE TABLE dq_inboxes (
    id       TEXT PRIMARY KEY,
    revision BIGINT NOT NULL,
    writer   TEXT NOT NULL,
    body     TEXT NOT NULL
);
