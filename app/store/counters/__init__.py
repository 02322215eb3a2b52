"""Reads and writes for view, share and follow counts."""
