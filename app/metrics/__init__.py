"""Prometheus metrics. Each process reports its numbers, and their parent process exports them."""
