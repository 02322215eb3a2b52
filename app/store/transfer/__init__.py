"""Reads and writes for imports and archives."""
