"""Loads all of the server's SQL variants, which its modules declare as they are imported."""

import pkgutil
from importlib import import_module

from app import database, store


def import_every_store_module():
    for package in (database, store):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
