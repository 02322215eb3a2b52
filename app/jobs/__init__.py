"""Background work. Every job is safe to run in several processes at once."""
