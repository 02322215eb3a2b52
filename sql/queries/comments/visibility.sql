-- The rules of app/domain/comments/visibility.py, for statements that must filter in SQL to keep
-- their pages full. The Python rules still decide what is shown. `test_rules_in_sql.py` compares
-- the two.

-- fragment: is_public
-- Mirrors `is_public`, for a row of `comments`.
(state = 'published' AND NOT shadowed);

-- fragment: is_readable
-- Mirrors `can_read`, for a comment that has text and the viewer `:viewer_id`.
body IS NOT NULL AND ({is_public} OR :sees_all OR (author_id = :viewer_id AND {author_can_read}));

-- fragment: author_can_read
-- Mirrors `can_read` for a comment's own author.
state <> 'removed';

-- fragment: is_in_overlay
-- Whether a comment's author may see it differently from the public. It is spelled as in the index
-- `comments_hidden`, so that the planner can use that index.
(state <> 'published' OR shadowed OR shadow_body IS NOT NULL);
