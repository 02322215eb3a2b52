"""Records and pure rules for notifications and email."""
