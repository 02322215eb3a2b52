"""Reads and writes for API keys, webhooks and the site's event feed."""
