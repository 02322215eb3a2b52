"""Actions for threads, comments and votes."""
