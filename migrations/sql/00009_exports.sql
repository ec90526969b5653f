-- +goose Up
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
