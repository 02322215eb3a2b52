"""Compares Threadline with a bare server, its reference executor and peers. See scripts/bench."""
