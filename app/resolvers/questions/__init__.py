"""Root fields for questions, topics, follows and feeds."""
