"""Records and pure rules for view, share and follow counts."""
