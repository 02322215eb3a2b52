"""Sites, tokens and rate limits."""
