"""Scores comments for toxicity and spam, locally. Its modules need the `classifier` extra."""
