"""Actions for moderation."""
