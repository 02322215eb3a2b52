"""Sites, their secrets and their partners' keys."""

import strawberry

from app.access.gate import SLUG, configured
from app.actions.keys import create_key, revoke_key
from app.actions.sites import rotate_secret, save_site
from app.delivery.outbound import check_endpoint
from app.domain.errors import BadInput, Conflict, NotFound
from app.domain.identity import Site
from app.domain.ids import RecordKind, parse_record_id
from app.domain.permissions import as_admin, as_operator
from app.schema.context import Info
from app.schema.fields import resolver
from app.schema.integrations import keys as key_types
from app.schema.integrations import sites as types
from app.schema.lists import After, Connection, Size
from app.settings import parse_origins
from app.store import keys, sites


@strawberry.type
class SiteQueries:
    @resolver("For admins of the default site.")
    async def sites(
        self, info: Info, first: Size = None, after: After = None
    ) -> Connection[types.SiteSettings]:
        context, settings = info.context, info.context.services.settings
        as_operator(context.viewer, context.caller.site)
        stretch = context.stretch("sites", first, after)
        found = await sites.listed(context.services.db, stretch)
        return Connection.of(
            stretch,
            [(key, types.SiteSettings.of(configured(site, settings))) for key, site in found],
        )

    @resolver("For admins. Newest first.")
    async def api_keys(
        self, info: Info, first: Size = None, after: After = None
    ) -> Connection[key_types.ApiKey]:
        context = info.context
        as_admin(context.viewer)
        stretch = context.stretch("keys", first, after)
        found = await keys.of_site(context.services.db, context.caller.site.id, stretch)
        return Connection.of(stretch, [(place, key_types.ApiKey.of(key)) for place, key in found])


@strawberry.type
class SiteMutations:
    @resolver("For admins of the default site.")
    async def create_site(
        self, info: Info, input: types.CreateSiteInput
    ) -> types.CreateSitePayload:
        site = await _save(info, input, is_new=True)
        return types.CreateSitePayload(site=types.SiteSettings.of(site), secret=site.jwt_secret)

    @resolver("For admins of the default site.")
    async def update_site(
        self, info: Info, input: types.UpdateSiteInput
    ) -> types.UpdateSitePayload:
        return types.UpdateSitePayload(
            site=types.SiteSettings.of(await _save(info, input, is_new=False))
        )

    @resolver("For admins. Gives this site a new secret for its HS256 tokens. It takes 2 seconds.")
    async def rotate_secret(
        self, info: Info, input: types.RotateSecretInput
    ) -> types.RotateSecretPayload:
        context = info.context
        return types.RotateSecretPayload(
            secret=await rotate_secret(context.services, context.caller, input.grace_hours)
        )

    @resolver("For admins. Each call makes another key.")
    async def create_api_key(
        self, info: Info, input: key_types.CreateApiKeyInput
    ) -> key_types.CreateApiKeyPayload:
        context = info.context
        key, secret = await create_key(
            context.services, context.caller, input.name, set(input.scopes), input.budget
        )
        return key_types.CreateApiKeyPayload(api_key=key_types.ApiKey.of(key), secret=secret)

    @resolver("For admins. It also ends the key's subscriptions.")
    async def revoke_api_key(
        self, info: Info, input: key_types.RevokeApiKeyInput
    ) -> key_types.RevokeApiKeyPayload:
        id = parse_record_id(RecordKind.API_KEY, "apiKeyId", input.api_key_id)
        key = await revoke_key(info.context.services, info.context.caller, id)
        return key_types.RevokeApiKeyPayload(api_key=key_types.ApiKey.of(key))


async def _save(info: Info, input: types.UpdateSiteInput, *, is_new: bool) -> Site:
    services = info.context.services
    as_operator(info.context.viewer, info.context.caller.site)
    if SLUG.fullmatch(input.slug) and bool(await sites.by_slug(services.db, input.slug)) == is_new:
        raise (
            Conflict("That site exists already.") if is_new else NotFound("There is no such site.")
        )
    try:
        origins = (
            None
            if input.allowed_origins is None
            else parse_origins(" ".join(input.allowed_origins))
        )
    except ValueError as error:
        raise BadInput("allowedOrigins", f"is not valid: {error}") from None
    if input.jwks_url:
        await check_endpoint("jwksUrl", input.jwks_url, services.settings.private_endpoints)
    changes = sites.SiteChanges(None, input.jwks_url, input.issuer, input.audience, origins)
    return await save_site(services, input.slug, changes)
