"""What is done to questions, and around them: topics, follows and requests for answers."""
