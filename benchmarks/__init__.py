"""Threadline beside a bare server, its own reference executor and its peers. See scripts/bench."""
