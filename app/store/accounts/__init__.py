"""Reads and writes for sites, users and their accounts."""
