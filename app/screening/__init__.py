"""Scores text: phrase and domain lists, repeats, and the classifier."""
