"""A name-only sign-in, for sites that have no login of their own."""

from app.access import tokens
from app.access.rate_limits import LimitedAction
from app.domain import limits
from app.domain.accounts.caller import Caller
from app.domain.errors import Forbidden
from app.domain.text import check_text
from app.services import Services


async def sign_in_as_guest(services: Services, caller: Caller, name: str) -> str:
    if not caller.site.policy.allows_guests:
        raise Forbidden("This site does not allow guests.")
    name = check_text("name", name.strip(), limits.GUEST_NAME_CHARACTERS)
    await services.rate_limits.hit(
        f"{caller.site.id} {caller.network}", LimitedAction.GUEST_SIGN_IN
    )
    return tokens.sign_for_guest(caller.site, name)
