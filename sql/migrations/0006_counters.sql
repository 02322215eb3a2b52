-- Views, shares and follows of threads, and views of answers.
-- depends: 0005_integrations

-- migrate: apply

-- Apart from `threads`, so that a flush never waits for a post. A missing row is all zeros.
CREATE TABLE thread_counts (
    thread_id bigint PRIMARY KEY,
    views bigint NOT NULL DEFAULT 0,
    shares bigint NOT NULL DEFAULT 0,
    follows integer NOT NULL DEFAULT 0,
    -- Rises with every change to the row, so that Redis can tell the newer of two copies.
    version bigint NOT NULL DEFAULT 0,
    -- The latest batch of this thread's views and shares that has been counted.
    last_batch bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 70);

-- Written only under the lock on the thread's row of `thread_counts`.
CREATE TABLE answer_views (
    thread_id bigint NOT NULL,
    number integer NOT NULL,
    views bigint NOT NULL,
    PRIMARY KEY (thread_id, number)
) WITH (fillfactor = 70);

-- migrate: rollback
-- Migrations only go forward.
