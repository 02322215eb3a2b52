"""Runs GraphQL operations within their limits. Knows no particular query."""
