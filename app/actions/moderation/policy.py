"""Changes a site's moderation policy."""

from collections.abc import Mapping

from pydantic.alias_generators import to_camel

from app.actions.write import writing
from app.delivery.outbound import check_endpoint
from app.domain.accounts.caller import Caller
from app.domain.moderation.policy import Policy
from app.domain.moderation.records import AuditAction, AuditEntry
from app.domain.permissions import require_admin
from app.services import Services
from app.store.accounts import sites


async def update_policy(
    services: Services, caller: Caller, changes: Mapping[str, object]
) -> Policy:
    """Applies changes keyed by `Policy` field names. None resets a field to its default."""
    require_admin(caller.viewer)
    if isinstance(scorer_url := changes.get("scorer_url"), str):
        await check_endpoint("scorerUrl", scorer_url, services.settings.private_endpoints)

    async with writing(services) as write:
        old = await sites.lock_policy(write.db, caller.site.id)
        new = old.with_changes(changes)
        await sites.save_policy(write.db, caller.site.id, new)
        if old.allows_guests and not new.allows_guests:
            await sites.invalidate_viewers(write.db, caller.site.id)
        if changed := [to_camel(name) for name, value in new if value != getattr(old, name)]:
            await write.audit(
                caller, AuditEntry(AuditAction.UPDATE_POLICY, detail=", ".join(changed))
            )
    await services.auth.read_site(caller.site.slug)
    return new
