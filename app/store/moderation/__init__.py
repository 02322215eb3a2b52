"""Reads and writes for moderation."""
