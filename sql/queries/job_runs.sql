-- name: claim_job_run
-- Returns the span that the job has yet to cover, unless a turn began within the interval.
INSERT INTO job_turns AS turn (job, started_at, finished_through) VALUES (:job, now(), now())
ON CONFLICT (job) DO UPDATE SET started_at = now()
WHERE turn.started_at <= now() - :interval::interval
RETURNING finished_through, started_at;

-- name: finish_job_run
-- Until this is stored, the next turn covers the same span again.
UPDATE job_turns SET finished_through = greatest(finished_through, :through) WHERE job = :job;
