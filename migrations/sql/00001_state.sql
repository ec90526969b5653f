-- Times are microseconds since 1970, UTC; 0 is "never". A table with `revision` and `changes` holds
-- head rows: each changes by one conditional write, and carries that change's audit entries as JSON.
-- One with `revision` and `writer` holds rows that the studio changes by itself, in the same way. The
-- record is then in `body`, as JSON, and the other columns are for finding it.

-- +goose Up
CREATE TABLE dq_quality_rules (
    id                  TEXT PRIMARY KEY,
    revision            BIGINT NOT NULL,
    changes             TEXT NOT NULL,
    kind                TEXT NOT NULL,
    source              TEXT NOT NULL,
    status              TEXT NOT NULL,
    version_id          TEXT NOT NULL,
    approved_version_id TEXT NOT NULL,
    last_number         BIGINT NOT NULL,
    hands               TEXT NOT NULL,
    origin              TEXT NOT NULL,
    verdict             TEXT NOT NULL,
    updated_by          TEXT NOT NULL,
    created_at          BIGINT NOT NULL,
    updated_at          BIGINT NOT NULL,
    table_key           TEXT NOT NULL,
    live_table_key      TEXT NOT NULL,
    schema_key          TEXT NOT NULL,
    owner_key           TEXT NOT NULL,
    cross_table         BOOLEAN NOT NULL,
    diverges            BOOLEAN NOT NULL,
    spans               BOOLEAN NOT NULL,
    spanned_keys        TEXT NOT NULL
);
CREATE INDEX dq_quality_rules_by_table ON dq_quality_rules (table_key, created_at, id);
CREATE INDEX dq_quality_rules_by_live_table ON dq_quality_rules (live_table_key, kind, table_key);
CREATE INDEX dq_quality_rules_by_status ON dq_quality_rules (status, table_key, created_at, id);
CREATE INDEX dq_quality_rules_by_kind ON dq_quality_rules (kind, table_key, created_at, id);
CREATE INDEX dq_quality_rules_by_kind_and_status ON dq_quality_rules (kind, status, table_key, created_at, id);
CREATE INDEX dq_quality_rules_by_version ON dq_quality_rules (version_id);
CREATE INDEX dq_quality_rules_by_source ON dq_quality_rules (source, table_key, created_at, id);
CREATE INDEX dq_quality_rules_by_schema ON dq_quality_rules (schema_key, table_key);
CREATE INDEX dq_quality_rules_by_owner ON dq_quality_rules (owner_key, table_key);
CREATE INDEX dq_quality_rules_crossing ON dq_quality_rules (cross_table, table_key);
CREATE INDEX dq_quality_rules_diverging ON dq_quality_rules (diverges, table_key);
CREATE INDEX dq_quality_rules_spanning ON dq_quality_rules (spans, table_key);

CREATE TABLE dq_quality_rules_history (
    id           TEXT PRIMARY KEY,
    number       BIGINT NOT NULL,
    author       TEXT NOT NULL,
    created_at   BIGINT NOT NULL,
    table_fqn    TEXT NOT NULL,
    body         TEXT NOT NULL,
    retires      BOOLEAN NOT NULL,
    title        TEXT NOT NULL,
    owner        TEXT NOT NULL,
    labels       TEXT NOT NULL,
    identity_key TEXT NOT NULL,
    words        TEXT NOT NULL,
    tables       TEXT NOT NULL,
    column_names TEXT NOT NULL,
    document_id  TEXT NOT NULL,
    owner_key    TEXT NOT NULL,
    label_keys   TEXT NOT NULL,
    table_key    TEXT NOT NULL,
    catalog_key  TEXT NOT NULL,
    schema_key   TEXT NOT NULL
);
CREATE INDEX dq_quality_rules_history_by_identity ON dq_quality_rules_history (identity_key);
CREATE INDEX dq_quality_rules_history_by_document ON dq_quality_rules_history (document_id, identity_key);

CREATE TABLE dq_comments (
    id          TEXT PRIMARY KEY,
    revision    BIGINT NOT NULL,
    changes     TEXT NOT NULL,
    document_id TEXT NOT NULL,
    version     BIGINT NOT NULL,
    thread_id   TEXT NOT NULL,
    anchor      TEXT NOT NULL,
    author      TEXT NOT NULL,
    body        TEXT NOT NULL,
    created_at  BIGINT NOT NULL,
    resolved_by TEXT NOT NULL
);
CREATE INDEX dq_comments_by_document ON dq_comments (document_id, created_at);

CREATE TABLE dq_audit_log (
    id         TEXT PRIMARY KEY,
    changed_at BIGINT NOT NULL,
    actor      TEXT NOT NULL,
    action     TEXT NOT NULL,
    subject    TEXT NOT NULL,
    subject_id TEXT NOT NULL,
    summary    TEXT NOT NULL,
    comment    TEXT NOT NULL,
    version    BIGINT NOT NULL,
    version_id TEXT NOT NULL,
    words      TEXT NOT NULL
);
CREATE INDEX dq_audit_log_by_time ON dq_audit_log (changed_at, id);
CREATE INDEX dq_audit_log_by_subject ON dq_audit_log (subject_id, changed_at);
CREATE INDEX dq_audit_log_by_kind ON dq_audit_log (subject, changed_at, id);

CREATE TABLE dq_role_mappings (
    id           TEXT PRIMARY KEY,
    revision     BIGINT NOT NULL,
    changes      TEXT NOT NULL,
    role         TEXT NOT NULL,
    group_name   TEXT NOT NULL,
    catalog_name TEXT NOT NULL,
    schema_name  TEXT NOT NULL,
    deleted      BOOLEAN NOT NULL
);
CREATE INDEX dq_role_mappings_by_group ON dq_role_mappings (group_name);

CREATE TABLE dq_people (
    id          TEXT PRIMARY KEY,
    revision    BIGINT NOT NULL,
    changes     TEXT NOT NULL,
    email       TEXT NOT NULL,
    name        TEXT NOT NULL,
    group_names TEXT NOT NULL,
    removed     BOOLEAN NOT NULL
);

CREATE TABLE dq_credentials (
    id          TEXT PRIMARY KEY,
    revision    BIGINT NOT NULL,
    changes     TEXT NOT NULL,
    kind        TEXT NOT NULL,
    email       TEXT NOT NULL,
    label       TEXT NOT NULL,
    group_names TEXT NOT NULL,
    own_groups  BOOLEAN NOT NULL,
    created_at  BIGINT NOT NULL,
    expires_at  BIGINT NOT NULL,
    revoked     BOOLEAN NOT NULL
);
CREATE INDEX dq_credentials_by_email ON dq_credentials (email);

CREATE TABLE dq_app_settings (
    id            TEXT PRIMARY KEY,
    revision      BIGINT NOT NULL,
    changes       TEXT NOT NULL,
    setting_value TEXT NOT NULL
);

CREATE TABLE dq_table_settings (
    id           TEXT PRIMARY KEY,
    revision     BIGINT NOT NULL,
    changes      TEXT NOT NULL,
    catalog_name TEXT NOT NULL,
    schema_name  TEXT NOT NULL,
    table_name   TEXT NOT NULL,
    owner        TEXT NOT NULL,
    domain       TEXT NOT NULL,
    read_options TEXT NOT NULL,
    watch        TEXT NOT NULL,
    owner_key    TEXT NOT NULL,
    domain_key   TEXT NOT NULL,
    catalog_key  TEXT NOT NULL,
    schema_key   TEXT NOT NULL
);
CREATE INDEX dq_table_settings_by_owner ON dq_table_settings (owner_key);
CREATE INDEX dq_table_settings_by_domain ON dq_table_settings (domain_key);
CREATE INDEX dq_table_settings_by_schema ON dq_table_settings (schema_key);

-- A token changes in the transaction that changes what its id names.
CREATE TABLE dq_generations (
    id    TEXT PRIMARY KEY,
    token TEXT NOT NULL
);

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
    cause         TEXT NOT NULL,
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
    brief         TEXT NOT NULL,
    failed_run_id TEXT NOT NULL,
    failed_at     BIGINT NOT NULL,
    run_id        TEXT NOT NULL,
    document_id   TEXT NOT NULL,
    table_key     TEXT NOT NULL,
    catalog_key   TEXT NOT NULL,
    schema_key    TEXT NOT NULL
);
CREATE INDEX dq_standings_by_table ON dq_standings (table_key);
CREATE INDEX dq_standings_by_document ON dq_standings (document_id);
CREATE INDEX dq_standings_by_schema ON dq_standings (schema_key, failed_at);
CREATE INDEX dq_standings_by_failure ON dq_standings (failed_at);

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
CREATE INDEX dq_incidents_by_table ON dq_incidents (table_key, opened_at, id);
CREATE INDEX dq_incidents_by_document ON dq_incidents (document_id, opened_at, id);
CREATE INDEX dq_incidents_by_owner ON dq_incidents (owner_key, opened_at, id);
CREATE INDEX dq_incidents_by_schema ON dq_incidents (schema_key, opened_at, id);
CREATE INDEX dq_incidents_by_status ON dq_incidents (status, opened_at, id);
CREATE INDEX dq_incidents_by_severity ON dq_incidents (closed_at, severity, opened_at, id);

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

-- A notice has a row for each recipient.
CREATE TABLE dq_notices (
    id          TEXT PRIMARY KEY,
    notice_id   TEXT NOT NULL,
    topic       TEXT NOT NULL,
    recipient   TEXT NOT NULL,
    earlier     TEXT NOT NULL,
    actor       TEXT NOT NULL,
    subject     TEXT NOT NULL,
    detail      TEXT NOT NULL,
    link        TEXT NOT NULL,
    awaits      TEXT NOT NULL,
    created_at  BIGINT NOT NULL,
    catalog_key TEXT NOT NULL,
    schema_key  TEXT NOT NULL
);
CREATE INDEX dq_notices_by_time ON dq_notices (created_at);
CREATE INDEX dq_notices_by_recipient ON dq_notices (recipient, created_at, id);

CREATE TABLE dq_inboxes (
    id       TEXT PRIMARY KEY,
    revision BIGINT NOT NULL,
    writer   TEXT NOT NULL,
    body     TEXT NOT NULL
);

CREATE TABLE dq_library_rules (
    id       TEXT PRIMARY KEY,
    revision BIGINT NOT NULL,
    template TEXT NOT NULL,
    changes  TEXT NOT NULL
);

CREATE TABLE dq_export_targets (
    id       TEXT PRIMARY KEY,
    revision BIGINT NOT NULL,
    changes  TEXT NOT NULL,
    target   TEXT NOT NULL,
    deleted  BOOLEAN NOT NULL
);

CREATE TABLE dq_exports (
    id           TEXT PRIMARY KEY,
    revision     BIGINT NOT NULL,
    changes      TEXT NOT NULL,
    target_name  TEXT NOT NULL,
    table_fqn    TEXT NOT NULL,
    catalog_name TEXT NOT NULL,
    schema_name  TEXT NOT NULL,
    destination  TEXT NOT NULL,
    digest       TEXT NOT NULL,
    document_ids TEXT NOT NULL,
    exported_by  TEXT NOT NULL,
    exported_at  BIGINT NOT NULL,
    error        TEXT NOT NULL,
    table_key    TEXT NOT NULL,
    catalog_key  TEXT NOT NULL,
    schema_key   TEXT NOT NULL
);
CREATE INDEX dq_exports_by_table ON dq_exports (table_key);
CREATE INDEX dq_exports_by_destination ON dq_exports (destination);
CREATE INDEX dq_exports_by_schema ON dq_exports (schema_key);
