"""Actions for notifications and email."""
