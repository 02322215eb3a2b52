"""Authentication of sites, tokens and API keys, and rate limits."""
