"""Root fields for threads, comments and votes."""
