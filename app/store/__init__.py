"""Typed functions that read and write records, one for each use of a statement in sql/queries/."""
