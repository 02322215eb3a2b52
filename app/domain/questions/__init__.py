"""Records and pure rules for questions, topics, follows and feeds."""
