"""GraphQL types for view, share and follow counts."""
