"""GraphQL types for threads, comments and votes."""
