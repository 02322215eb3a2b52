"""Actions for sites, users and their accounts."""
