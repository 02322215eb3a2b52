"""Reads and writes for threads, comments and votes."""
