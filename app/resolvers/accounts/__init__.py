"""Root fields for sites, users and their accounts."""
