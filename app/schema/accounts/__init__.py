"""GraphQL types for sites, users and their accounts."""
