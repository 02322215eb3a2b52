-- The relay takes the oldest events first. Without this, each batch would sort a whole backlog.
-- depends: 0007_questions

-- migrate: apply

CREATE INDEX outbox_in_order ON outbox (created_at, sequence);

-- migrate: rollback
-- Migrations only go forward.
