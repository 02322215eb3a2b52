-- What a site's comments and moderators did lately.
-- depends: 0003_moderation

-- migrate: apply

CREATE INDEX comments_by_site ON comments (site_id, seniority, thread_id, number);
CREATE INDEX audit_log_by_time ON audit_log (site_id, created_at);

-- migrate: rollback
-- Migrations only go forward.
