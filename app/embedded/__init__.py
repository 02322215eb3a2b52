"""Local PostgreSQL and Valkey servers, for when no URLs are given."""
