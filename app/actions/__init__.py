"""Every write, with its permission check and its event, in one transaction."""
