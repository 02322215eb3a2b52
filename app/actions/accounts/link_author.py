"""Gives an imported author's comments to the signed-in user who wrote them."""

from app.actions.write import writing
from app.domain.accounts.caller import Caller
from app.domain.accounts.identity import JWT_PROVIDER, NON_IMPORT_PROVIDERS
from app.domain.comments.records import State
from app.domain.errors import BadInput, Conflict, NotFound
from app.domain.events import EventKind
from app.domain.moderation.records import AuditAction, AuditEntry
from app.domain.permissions import require_admin
from app.services import Services
from app.store.accounts import standings, user_data
from app.store.comments import threads

_BATCH_SIZE = 500


async def link_author(services: Services, caller: Caller, imported_id: int, user_id: int) -> int:
    """Returns how many comments were moved. After an interruption, a retry moves the rest."""
    require_admin(caller.viewer)
    found = await user_data.by_id(services.db, caller.site.id, [imported_id, user_id])
    if imported_id not in found or user_id not in found:
        raise NotFound("There is no such user.")
    if found[imported_id].provider in NON_IMPORT_PROVIDERS:
        raise BadInput("importedUserId", "is not an imported author")
    if found[user_id].provider != JWT_PROVIDER:
        raise BadInput("userId", "is not a user who signs in")
    async with writing(services) as write:
        if not await user_data.link(write.db, imported_id, user_id):
            raise Conflict("This author is linked to another user already.")
        await write.audit(caller, AuditEntry(AuditAction.LINK_AUTHOR, user_id))

    moved = 0
    while by_thread := await user_data.comment_batch(services.db, imported_id, _BATCH_SIZE):
        for thread_id, numbers in by_thread.items():
            async with writing(services) as write:
                [thread] = (await threads.lock(write.db, [thread_id])).values()
                await standings.lock(write.db, user_id)
                states = await user_data.reassign_comments(
                    write.db, thread_id, numbers, imported_id, user_id
                )
                await standings.adjust(
                    write.db, user_id, published=states.count(State.PUBLISHED), removed=0
                )
                await write.emit(EventKind.RESYNC, {thread: []})
            moved += len(states)
    return moved
