"""A whole site as versioned JSON Lines. docs/export.md describes the format."""
