"""Actions for imports and archives."""
