-- Times are microseconds since 1970, UTC; 0 is "never". A table with `revision` and `changes` holds
-- head rows: each changes by one conditional write, and carries that change's audit entries as JSON.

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
    live_table_key      TEXT NOT NULL
);
CREATE INDEX dq_quality_rules_by_table ON dq_quality_rules (table_key, created_at, id);
CREATE INDEX dq_quality_rules_by_live_table ON dq_quality_rules (live_table_key);
CREATE INDEX dq_quality_rules_by_status ON dq_quality_rules (status, table_key, created_at, id);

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
    catalog_key  TEXT NOT NULL,
    schema_key   TEXT NOT NULL
);
CREATE INDEX dq_quality_rules_history_by_identity ON dq_quality_rules_history (identity_key);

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
