-- +goose Up
CREATE TABLE dq_library_rules (
    id       TEXT PRIMARY KEY,
    revision BIGINT NOT NULL,
    template TEXT NOT NULL,
    changes  TEXT NOT NULL
);
