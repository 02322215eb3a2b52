"""Records and pure rules for moderation."""
