-- name: claim_job_run
-- Starts a job run and returns the span of time that it must cover. Returns nothing if another run
-- began within the interval.
INSERT INTO job_turns AS turn (job, started_at, finished_through) VALUES (:job, now(), now())
ON CONFLICT (job) DO UPDATE SET started_at = now()
WHERE turn.started_at <= now() - :interval::interval
RETURNING finished_through, started_at;

-- name: finish_job_run
-- Records how far a job run got. Until this is stored, the next run covers the same span again.
UPDATE job_turns SET finished_through = greatest(finished_through, :through) WHERE job = :job;
