"""Reads and writes for questions, topics, follows and feeds."""
