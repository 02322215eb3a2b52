"""GraphQL types for notifications and email."""
