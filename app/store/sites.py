import secrets
from dataclasses import replace
from typing import NamedTuple

from asyncpg import Record

from app.domain.identity import Site
from app.store.database import Session
from app.store.queries import query


class SiteChanges(NamedTuple):
    """None leaves a value as it is."""

    jwt_secret: str | None = None
    jwks_url: str | None = None
    jwt_issuer: str | None = None
    jwt_audience: str | None = None
    allowed_origins: tuple[str, ...] | None = None


async def by_slug(db: Session, slug: str) -> Site | None:
    rows = await db.fetch(query("site_by_slug"), slug=slug)
    return _site(rows[0]) if rows else None


async def slugs(db: Session) -> list[str]:
    return [row["slug"] for row in await db.fetch(query("site_slugs"))]


async def save(db: Session, slug: str, changes: SiteChanges) -> Site:
    [row] = await db.fetch(
        query("save_site"), slug=slug, new_secret=secrets.token_urlsafe(48), **changes._asdict()
    )
    return _site(row)


def _site(row: Record) -> Site:
    return replace(Site(**dict(row)), allowed_origins=tuple(row["allowed_origins"]))
