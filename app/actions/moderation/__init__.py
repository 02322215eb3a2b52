"""What moderators do, and what the server does for them."""
