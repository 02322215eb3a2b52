"""Creates and revokes partners' API keys."""

import secrets

from app.access.authenticator import KEY_PREFIX
from app.actions.write import writing
from app.database.pool import Session
from app.domain import limits
from app.domain.accounts.caller import Caller
from app.domain.errors import BadInput, NotFound
from app.domain.integrations.records import ApiKey, Scope
from app.domain.moderation.records import AuditAction, AuditEntry
from app.domain.permissions import require_admin
from app.domain.text import check_text
from app.services import Services
from app.store.accounts import sites
from app.store.integrations import api_keys


async def create_key(
    services: Services, caller: Caller, name: str, scopes: set[Scope], budget: int
) -> tuple[ApiKey, str]:
    """Returns the key and its secret. Only a hash and a hint of the secret are stored."""
    require_admin(caller.viewer)
    check_text("name", name, limits.NAME_CHARACTERS)
    limits.in_range("budget", budget, 1, limits.KEY_BUDGET)
    if not scopes:
        raise BadInput("scopes", "is empty")
    secret = KEY_PREFIX + secrets.token_urlsafe(32)
    async with writing(services) as write:
        id = await api_keys.add(write.db, caller.site.id, secret, name, scopes, budget)
        key = await _find(write.db, caller, id)
        detail = ", ".join(sorted(scope.name for scope in scopes))
        await write.audit(caller, AuditEntry(AuditAction.CREATE_KEY, key.user_id, detail=detail))
    return key, secret


async def revoke_key(services: Services, caller: Caller, id: int) -> ApiKey:
    require_admin(caller.viewer)
    async with writing(services) as write:
        key = await _find(write.db, caller, id)
        if await api_keys.revoke(write.db, id):
            await sites.invalidate_viewers(write.db, caller.site.id)
            await write.audit(caller, AuditEntry(AuditAction.REVOKE_KEY, key.user_id))
    await services.auth.read_site(caller.site.slug)
    return await _find(services.db, caller, id)


async def _find(db: Session, caller: Caller, id: int) -> ApiKey:
    if key := await api_keys.by_id(db, caller.site.id, id):
        return key
    raise NotFound("There is no such key.")
