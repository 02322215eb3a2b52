"""The operator's lists of bad domains, against which the links in comments are checked."""

from collections.abc import Collection

from app.database.pool import Session, Transaction
from app.database.statements import query


async def find(db: Session, domains: Collection[str]) -> dict[str, str]:
    """The name of a list for each of the domains that is on one."""
    return dict(map(tuple, await db.fetch(query("find_listed_domains"), domains=domains)))


async def replace(db: Transaction, name: str, domains: set[str]) -> None:
    await db.fetch(query("lock_domain_lists"))
    await db.fetch(query("clear_domain_list"), list=name)
    await db.copy("listed_domains", ("domain", "list"), ((domain, name) for domain in domains))


async def sizes(db: Session) -> dict[str, int]:
    """The number of domains on each list, by the list's name."""
    return dict(map(tuple, await db.fetch(query("domain_list_sizes"))))
