"""Strawberry types, the context and its dataloaders."""

# The enums must be registered before any type uses them.
from app.schema import enums as enums
