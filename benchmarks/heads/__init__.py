"""Trains and measures the classifier's shipped heads. See scripts/train-heads."""
