-- +goose Up
-- The last changes of each part of the state. changed_keys is a JSON array, or null for "anything".
CREATE TABLE dq_changes (
    id           TEXT PRIMARY KEY,
    part         TEXT NOT NULL,
    number       BIGINT NOT NULL,
    token        TEXT NOT NULL,
    changed_keys TEXT NOT NULL
);
CREATE INDEX dq_changes_in_order ON dq_changes (part, number);
CREATE INDEX dq_changes_by_token ON dq_changes (token);
