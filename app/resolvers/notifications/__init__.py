"""Root fields for notifications and email."""
