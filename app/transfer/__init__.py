"""Readers of other systems' comment files."""
