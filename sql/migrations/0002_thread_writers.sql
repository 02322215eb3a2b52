-- What tells any process that a kept page won't do: a viewer's last write, or hidden comments.
-- depends: 0001_core

-- migrate: apply

CREATE TABLE thread_writers (
    thread_id bigint NOT NULL,
    user_id bigint NOT NULL,
    last_sequence bigint NOT NULL,
    PRIMARY KEY (thread_id, user_id)
);

CREATE INDEX comments_hidden ON comments (thread_id, author_id)
    WHERE (state <> 'published' OR shadowed) AND author_id IS NOT NULL;

-- migrate: rollback
-- Migrations only go forward.
