"""The classifier heads that a site has trained, which replace the shipped ones."""

from app.database.pool import Session
from app.database.statements import query


async def of_site(db: Session, site_id: int) -> dict[str, str]:
    """The site's classifier heads as JSON, by label."""
    return dict(map(tuple, await db.fetch(query("classifier_heads_of_site"), site_id=site_id)))


async def save(db: Session, site_id: int, label: str, head: str) -> None:
    await db.fetch(query("save_classifier_head"), site_id=site_id, label=label, head=head)


async def drop_all(db: Session, site_id: int) -> None:
    await db.fetch(query("drop_classifier_heads"), site_id=site_id)
