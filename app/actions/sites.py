"""Creating and changing sites. Only the operator can, from the command line."""

from app.access.gate import SLUG
from app.access.tokens import SHORTEST_SAFE_SECRET
from app.actions.services import Services
from app.domain.errors import BadInput
from app.domain.identity import DEFAULT_SITE, Site
from app.domain.text import check_url
from app.store import sites


async def save_site(services: Services, slug: str, changes: sites.SiteChanges) -> Site:
    if not SLUG.fullmatch(slug):
        raise BadInput("slug", "must be 1 to 63 lower-case letters, digits and hyphens")
    if slug == DEFAULT_SITE:
        raise BadInput("slug", "names the default site, which the server's settings configure")
    if changes.jwt_secret is not None and len(changes.jwt_secret) < SHORTEST_SAFE_SECRET:
        raise BadInput("secret", f"must be at least {SHORTEST_SAFE_SECRET} characters long")
    if changes.jwks_url:
        check_url("jwks", changes.jwks_url)
    return await sites.save(services.db, slug, changes)
