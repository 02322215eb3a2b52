TRUNCATE sites, event_epoch CASCADE;
INSERT INTO public.sites (id, slug, jwt_secret, jwks_url, jwt_issuer, jwt_audience, allowed_origins, policy, created_at) OVERRIDING SYSTEM VALUE VALUES
	(1, 'default', NULL, NULL, NULL, NULL, '{*}', '{}', '2026-12-25 19:41:29.589419+00');
INSERT INTO public.threads (id, site_id, first_key, digest, key, title, url, comment_count, top_level_count, last_number, last_sequence, merged_into, merged_offset, created_at) VALUES
	(1, 1, 'example.com/story', '\xf0a78ac7278097ca2974cbca89d4f18c', 'example.com/story', 'A story', 'https://www.reddit.com/r/a/post/', 6, 5, 8, 10, NULL, NULL, '2026-12-25 19:41:31.912343+00');
INSERT INTO public.users (id, site_id, provider, subject, name, avatar_url, email, profile_at, created_at) OVERRIDING SYSTEM VALUE VALUES
	(1, 1, 'reddit', 'reader', 'reader', NULL, NULL, '2026-12-25 19:41:31.904101+00', '2026-12-25 19:41:31.904101+00'),
	(2, 1, 'jwt', 'alice', 'alice', NULL, NULL, '2026-12-25 19:41:32.382919+00', '2026-12-25 19:41:32.383946+00'),
	(3, 1, 'jwt', 'bob', 'bob', NULL, NULL, '2026-12-25 19:41:32.444555+00', '2026-12-25 19:41:32.445046+00'),
	(4, 1, 'jwt', 'mod', 'mod', NULL, NULL, '2026-12-25 19:41:32.489062+00', '2026-12-25 19:41:32.489903+00');
INSERT INTO public.comments (thread_id, number, site_id, parent, depth, path, author_id, state, shadowed, was_public, listed, pinned, version, revision, body, body_html, idempotency_key, source_id, created_at, edited_at, reply_count, base_upvotes, base_downvotes, upvotes, downvotes, up_weight, down_weight, best_rank, hot_rank, controversy) VALUES
	(1, 1, 1, 0, 0, '0001', NULL, 'deleted', false, true, true, false, 1, 1, NULL, NULL, NULL, 'reddit:t1_gone', '2012-07-04 12:00:00+00', NULL, 1, 0, 0, 0, 0, 0, 0, 0, -5473, 0),
	(1, 2, 1, 1, 1, '00010002', 1, 'published', false, true, true, false, 1, 1, 'kept', '<p dir="auto">kept</p>', NULL, 'reddit:t1_kept', '2012-07-04 12:00:00+00', NULL, 0, 0, 0, 0, 0, 0, 0, 0, -5473, 0),
	(1, 3, 1, 0, 0, '0003', 1, 'published', false, true, true, false, 1, 1, 'top', '<p dir="auto">top</p>', NULL, 'reddit:t1_top', '2012-07-04 12:00:00+00', NULL, 0, 0, 0, 0, 0, 0, 0, 0, -5473, 0),
	(1, 7, 1, 6, 2, '000400060007', 3, 'published', false, true, true, false, 1, 1, 'below a placeholder', '<p dir="auto">below a placeholder</p>', NULL, NULL, '2026-12-25 19:41:32.447541+00', NULL, 0, 0, 0, 0, 0, 0, 0, 0, 5101.641028878264, 0),
	(1, 6, 1, 4, 1, '00040006', NULL, 'deleted', false, true, true, false, 3, 1, NULL, NULL, NULL, NULL, '2026-12-25 19:41:32.417367+00', NULL, 1, 0, 0, 0, 0, 0, 0, 0, 5101.641028179792, 0),
	(1, 4, 1, 0, 0, '0004', 2, 'published', false, true, true, false, 3, 1, 'An *aardvark* 😀', '<p dir="auto">An <em>aardvark</em> 😀</p>', 'once', NULL, '2026-12-25 19:41:32.393491+00', NULL, 1, 0, 0, 1, 0, 100, 0, 0.37844750322520615, 5101.641027627106, 0),
	(1, 8, 1, 0, 0, '0008', 3, 'published', false, true, true, false, 1, 1, 'missed', '<p dir="auto">missed</p>', NULL, NULL, '2026-12-25 19:41:33.307385+00', NULL, 0, 0, 0, 0, 0, 0, 0, 0, 5101.64104878206, 0),
	(1, 5, 1, 0, 0, '0005', 2, 'published', false, true, true, false, 3, 2, 'second, edited', '<p dir="auto">second, edited</p>', NULL, NULL, '2026-12-25 19:41:32.41059+00', '2026-12-25 19:41:33.332726+00', 0, 0, 0, 0, 1, 0, 100, 0, 5101.6410280229165, 0);
INSERT INTO public.event_epoch (single, epoch) VALUES
	(true, 956984350306115);
INSERT INTO public.events (thread_id, sequence, kind, numbers, created_at) VALUES
	(1, 1, 'resync', '{}', '2026-12-25 19:41:31.912343+00'),
	(1, 2, 'comment_added', '{4}', '2026-12-25 19:41:32.392634+00'),
	(1, 3, 'comment_added', '{5}', '2026-12-25 19:41:32.41026+00'),
	(1, 4, 'comment_added', '{6}', '2026-12-25 19:41:32.416728+00'),
	(1, 5, 'comment_added', '{7}', '2026-12-25 19:41:32.446863+00'),
	(1, 6, 'comment_changed', '{6}', '2026-12-25 19:41:32.459391+00'),
	(1, 7, 'thread_changed', '{}', '2026-12-25 19:41:32.494075+00'),
	(1, 8, 'counts_changed', '{5,4}', '2026-12-25 19:41:33.031932+00'),
	(1, 9, 'comment_added', '{8}', '2026-12-25 19:41:33.306781+00'),
	(1, 10, 'comment_changed', '{5}', '2026-12-25 19:41:33.3281+00');
INSERT INTO public.idempotency_keys (user_id, key, request_hash, thread_id, number, expires_at) VALUES
	(2, 'once', '\x0ab5db6b92ffd84ec9dcaa1822f47148e27bffa67b2c5dba84a08f8bd006034f', 1, 4, '2026-12-26 19:41:32.392634+00');
INSERT INTO public.job_turns (job, started_at, finished_through) VALUES
	('recount', '2026-12-25 19:41:33.031419+00', '2026-12-25 19:41:33.031419+00'),
	('trim', '2026-12-25 19:41:33.031788+00', '2026-12-25 19:41:33.031788+00');
INSERT INTO public.revisions (thread_id, number, revision, body, written_at) VALUES
	(1, 5, 1, 'second', '2026-12-25 19:41:32.41059+00');
INSERT INTO public.thread_keys (digest, key, thread_id) VALUES
	('\xf0a78ac7278097ca2974cbca89d4f18c', 'example.com/story', 1);
INSERT INTO public.thread_writers (thread_id, user_id, last_sequence) VALUES
	(1, 4, 7),
	(1, 3, 9),
	(1, 2, 10);
INSERT INTO public.votes (thread_id, number, user_id, value, weight, counted, voted_at) VALUES
	(1, 4, 3, 1, 100, 100, '2026-12-25 19:41:32.477078+00'),
	(1, 5, 3, -1, 100, -100, '2026-12-25 19:41:32.484462+00');
SELECT pg_catalog.setval('public.sites_id_seq', 1, true);
SELECT pg_catalog.setval('public.thread_ids', 1, true);
SELECT pg_catalog.setval('public.users_id_seq', 4, true);
UPDATE events SET created_at = created_at + (now() - '2026-12-25 19:41:34.408250+00:00');
UPDATE idempotency_keys SET expires_at = expires_at + (now() - '2026-12-25 19:41:34.408250+00:00');
