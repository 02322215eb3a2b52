"""Strawberry types, the context and its dataloaders."""
