-- name: find_listed_domains
-- Filters domains to those that are on a list, each with the name of one such list.
SELECT domain, min(list) FROM listed_domains WHERE domain = ANY(:domains::text[]) GROUP BY domain;

-- name: lock_domain_lists
-- Serialises reloads of the domain lists. Checks can go on reading them.
LOCK listed_domains IN SHARE ROW EXCLUSIVE MODE;

-- name: clear_domain_list
-- Empties a domain list before it is loaded again.
DELETE FROM listed_domains WHERE list = :list;

-- name: domain_list_sizes
-- The name and size of each domain list.
SELECT list, count(*) FROM listed_domains GROUP BY list ORDER BY list;
