"""`threadline key`: creates, revokes or lists a site's API keys."""

from argparse import Namespace

from app.actions.integrations.api_keys import create_key, revoke_key
from app.cli.environment import prepared, with_services
from app.domain.accounts.caller import Caller
from app.domain.accounts.identity import OPERATOR
from app.domain.errors import SetupError
from app.domain.ids import RecordKind, parse_record_id, record_id
from app.domain.integrations.records import ApiKey, Scope
from app.domain.pagination import PageRequest
from app.services import Services
from app.settings import Settings
from app.store.integrations import api_keys

_MAX_LISTED = 10_000


def run(settings: Settings, arguments: Namespace) -> None:
    try:
        scopes = set(map(Scope, arguments.scopes.lower().replace(",", " ").split()))
    except ValueError:
        raise SetupError(f"--scopes: must be among {', '.join(Scope)}") from None

    async def report(services: Services) -> str:
        caller = Caller(await services.auth.site(arguments.site), OPERATOR)
        if arguments.create is not None:
            return (await create_key(services, caller, arguments.create, scopes, arguments.budget))[
                1
            ]
        if arguments.revoke is not None:
            id = parse_record_id(RecordKind.API_KEY, "--revoke", arguments.revoke)
            return _line(await revoke_key(services, caller, id))
        keys = await api_keys.of_site(
            services.db, caller.site.id, PageRequest("keys", _MAX_LISTED, None)
        )
        return "\n".join(_line(key) for _, key in keys) or "The site has no keys."

    with prepared(settings) as ready:
        print(with_services(ready, report))


def _line(key: ApiKey) -> str:
    status = "revoked" if key.revoked_at else f"{','.join(sorted(key.scopes))}  {key.budget}/minute"
    return f"{record_id(RecordKind.API_KEY, key.id)}  ...{key.hint}  {key.name!r}  {status}"
