"""The pool, the migrations and typed queries: the only reader of sql/."""
