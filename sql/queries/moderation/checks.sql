-- name: enqueue_checks
-- An edit orders them anew.
INSERT INTO checks (thread_id, number, kind, revision, site_id)
SELECT :thread_id, :number, unnest(:kinds::text[]), :revision, :site_id
ON CONFLICT (thread_id, number, kind) DO UPDATE SET
    revision = excluded.revision, attempts = 0, due_at = excluded.due_at;

-- name: due_checks
-- The queue of one kind, each with the time of the attempt after this one.
SELECT thread_id, number,
    now() + least(:first_delay::interval * 2 ^ least(attempts, 20), :longest_delay::interval) AS next_at,
    (SELECT slug FROM sites WHERE id = site_id)
FROM checks
WHERE kind = :kind AND due_at <= now() {scope}
ORDER BY due_at
LIMIT :most;

-- name: claim_checks
-- Puts each off, for longer every time, so that it comes due again if this attempt fails or dies.
WITH due AS ({queue} FOR NO KEY UPDATE SKIP LOCKED)
UPDATE checks SET attempts = attempts + 1, due_at = next_at
FROM due
WHERE (checks.thread_id, checks.number, kind) = (due.thread_id, due.number, :kind)
    /* sharded: AND checks.thread_id = :thread_id */
RETURNING checks.thread_id, checks.number, revision, attempts, slug;

-- name: finish_check
-- Unless an edit has ordered it anew.
DELETE FROM checks WHERE (thread_id, number, kind, revision) = (:thread_id, :number, :kind, :revision);

-- name: listed_among
-- Those of some domains that are on a list.
SELECT domain, min(list) FROM listed_domains WHERE domain = ANY(:domains::text[]) GROUP BY domain;

-- name: lock_domain_lists
-- So that two refreshes take turns. Checks go on reading.
LOCK listed_domains IN SHARE ROW EXCLUSIVE MODE;

-- name: clear_domain_list
-- Before it is loaded again.
DELETE FROM listed_domains WHERE list = :list;

-- name: domain_lists
-- Each with its size.
SELECT list, count(*) FROM listed_domains GROUP BY list ORDER BY list;

-- name: heads_of_site
-- Those that replace the shipped ones.
SELECT label, head FROM classifier_heads WHERE site_id = :site_id;

-- name: save_head
-- Replaces any earlier one.
INSERT INTO classifier_heads (site_id, label, head) VALUES (:site_id, :label, :head)
ON CONFLICT (site_id, label) DO UPDATE SET head = excluded.head;

-- name: drop_heads
-- Back to the shipped ones.
DELETE FROM classifier_heads WHERE site_id = :site_id;
