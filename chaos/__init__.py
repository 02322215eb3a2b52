"""Faults and long runs, against servers that it starts on loopback. It needs Linux."""
