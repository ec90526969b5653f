-- +goose Up
CREATE INDEX dq_notices_awaiting ON dq_notices (awaits);
CREATE INDEX dq_people_by_email ON dq_people (email, id);
CREATE INDEX dq_credentials_by_kind ON dq_credentials (kind, created_at, id);
