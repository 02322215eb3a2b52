"""Scores comments. What a score leads to is for the actions."""
