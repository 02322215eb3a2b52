"""Actions for questions, topics, follows and feeds."""
