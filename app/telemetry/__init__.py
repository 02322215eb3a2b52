"""What a process records about itself: its logs, and the numbers behind its metrics."""
