"""Records and pure rules for threads, comments and votes."""
