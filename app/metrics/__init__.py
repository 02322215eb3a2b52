"""Prometheus metrics. Each process reports its tally, and the one that started them exports it."""
