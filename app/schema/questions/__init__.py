"""The types of questions, topics, follows and feeds."""
