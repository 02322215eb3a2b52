"""The types that moderators and admins work with."""
