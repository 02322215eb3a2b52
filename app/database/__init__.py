"""The machinery for PostgreSQL and Redis: pools, statements, migrations, replicas and sharding."""
