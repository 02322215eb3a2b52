"""The Query, Mutation and Subscription roots, by subject."""
