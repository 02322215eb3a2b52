"""Tells which site a request is for, and who sent it."""

import re
import time
from contextlib import suppress
from dataclasses import replace

from cachetools import TTLCache

from app.access import tokens
from app.database.pool import Database
from app.domain.accounts.identity import DEFAULT_SITE, Role, Site, User, Viewer
from app.domain.accounts.standing import NO_BAN
from app.domain.errors import NotFound, Unauthenticated, Unavailable
from app.domain.integrations.records import Scope
from app.settings import Settings
from app.store.accounts import sites, users
from app.store.integrations import api_keys

SLUG = re.compile(r"[a-z0-9][a-z0-9-]{0,62}")

KEY_PREFIX = "tl_"
SITE_CACHE_SECONDS = 2
_VIEWER_CACHE_SECONDS = 60
_MAX_CACHED_VIEWERS = 20_000
_API_KEY_LIFETIME_SECONDS = 10**9


def apply_settings(site: Site, settings: Settings) -> Site:
    """The default site takes its keys and origins from the settings, not from its row."""
    if site.slug != DEFAULT_SITE:
        return site
    assert settings.jwt_secret, "the command line generates one if none is given"
    return replace(
        site,
        jwt_secret=settings.jwt_secret,
        previous_secret=settings.previous_jwt_secret,
        jwks_url=settings.jwks_url,
        jwt_issuer=settings.jwt_issuer,
        jwt_audience=settings.jwt_audience,
        allowed_origins=settings.allowed_origins,
    )


class Authenticator:
    """Resolves slugs to sites and bearer tokens to viewers, and caches both."""

    def __init__(self, db: Database, settings: Settings) -> None:
        self._db = db
        self._settings = settings
        # Cached sites by slug, each with the time at which to read it again.
        self._sites: dict[str, tuple[Site, float]] = {}
        # The whole site is in the key, so a new secret, a ban or an erasure invalidates all of its
        # cached viewers.
        self._viewers = TTLCache[tuple[Site, str], Viewer](
            _MAX_CACHED_VIEWERS, _VIEWER_CACHE_SECONDS
        )

    async def site(self, slug: str) -> Site:
        """Returns a site, from the cache if possible.

        When an entry expires, one request reads the site again. The others, and all requests during
        an outage, get the cached one.
        """
        site, expires_at = self._sites.get(slug, (None, 0.0))
        now = time.monotonic()
        if site is None:
            return await self.read_site(slug)
        if now >= expires_at:
            self._sites[slug] = (site, now + SITE_CACHE_SECONDS)
            with suppress(Unavailable):
                return await self.read_site(slug)
        return site

    async def read_site(self, slug: str) -> Site:
        """Reads a site from the database, and caches it.

        Call it after a change, so that this process sees it at once. The others do within 2 s.
        """
        stored = await sites.by_slug(self._db, slug) if SLUG.fullmatch(slug) else None
        if stored is None:
            raise NotFound(f"There is no site {slug!r}.")
        site = apply_settings(stored, self._settings)
        self._sites[slug] = (site, time.monotonic() + SITE_CACHE_SECONDS)
        return site

    def cached_viewer(self, site: Site, authorization: str | None) -> Viewer | None:
        """The viewer of a token that was verified lately and has not expired."""
        viewer = self._viewers.get((site, authorization)) if authorization else None
        return viewer if viewer and time.time() < viewer.expires_at else None

    async def viewer(self, site: Site, authorization: str | None) -> Viewer | None:
        """Returns None without a token. A bad token is an error, never an anonymous viewer."""
        if not authorization:
            return None
        if viewer := self.cached_viewer(site, authorization):
            return viewer
        scheme, _, token = authorization.partition(" ")
        if scheme.lower() != "bearer":
            raise Unauthenticated("Send the token as `Bearer <token>`.")
        identify = (
            self._viewer_from_api_key
            if token.strip().startswith(KEY_PREFIX)
            else self._viewer_from_token
        )
        viewer = self._viewers[site, authorization] = await identify(site, token.strip())
        return viewer

    async def _viewer_from_token(self, site: Site, token: str) -> Viewer:
        claims = await tokens.verify(site, token)
        user, ban = await users.sign_in(self._db, site.id, claims)
        ban = ban.as_shown_to_user if claims.role is Role.MEMBER else NO_BAN
        return Viewer(user, claims.role, claims.expires_at, ban, claims)

    async def _viewer_from_api_key(self, site: Site, secret: str) -> Viewer:
        if not (key := await api_keys.by_secret(self._db, site.id, secret)):
            raise Unauthenticated("This API key is not one of this site's, or has been revoked.")
        roles = {Scope.ADMIN: Role.ADMIN, Scope.MODERATE: Role.MODERATOR}
        role = next((role for scope, role in roles.items() if scope in key.scopes), Role.MEMBER)
        return Viewer(
            User(key.user_id, key.name, None),
            role,
            time.time() + _API_KEY_LIFETIME_SECONDS,
            key=key,
        )
