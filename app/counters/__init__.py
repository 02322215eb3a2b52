"""Packed counters in Redis, and the views and shares that wait there for the flush."""
