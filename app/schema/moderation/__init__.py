"""GraphQL types for moderation."""
