"""Trains and measures the shipped classifier heads. See scripts/train-heads."""
