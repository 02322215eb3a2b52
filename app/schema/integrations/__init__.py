"""GraphQL types for API keys, webhooks and the site's event feed."""
