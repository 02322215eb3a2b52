"""Records and pure rules for API keys, webhooks and the site's event feed."""
