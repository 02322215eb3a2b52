"""Root fields for view, share and follow counts."""
