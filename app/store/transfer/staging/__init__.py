"""Stages a file that is being imported in a temporary SQLite database.

So the whole file is checked before anything is written, its records can come in any order, and its
size costs disk rather than memory. SQLite unlinks the database at once, so no crash leaves text.
"""
