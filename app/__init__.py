"""Threadline: a GraphQL server for nested, voted comments that update live."""
