"""Root fields for moderation."""
