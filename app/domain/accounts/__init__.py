"""Records and pure rules for sites, users and their accounts."""
