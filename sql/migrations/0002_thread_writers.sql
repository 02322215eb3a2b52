-- Where each user last wrote, so that any process knows when a kept page is too old for them.
-- depends: 0001_core

-- migrate: apply

CREATE TABLE thread_writers (
    thread_id bigint NOT NULL,
    user_id bigint NOT NULL,
    last_sequence bigint NOT NULL,
    PRIMARY KEY (thread_id, user_id)
);

-- migrate: rollback
-- Migrations only go forward.
