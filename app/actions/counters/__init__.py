"""Actions for view, share and follow counts."""
