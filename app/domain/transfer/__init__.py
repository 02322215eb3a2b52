"""Records and pure rules for imports and archives."""
