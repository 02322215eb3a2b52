"""GraphQL types for questions, topics, follows and feeds."""
