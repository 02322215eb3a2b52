"""Pub/sub, per-thread streams and replay."""
