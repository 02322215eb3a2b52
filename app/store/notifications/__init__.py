"""Reads and writes for notifications and email."""
