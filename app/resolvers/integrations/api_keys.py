"""Root fields that list, create and revoke partners' API keys."""

import strawberry

from app.actions.integrations.api_keys import create_key, revoke_key
from app.domain.ids import RecordKind, parse_record_id
from app.domain.permissions import require_admin
from app.schema.context import Info
from app.schema.fields import resolver
from app.schema.integrations import api_keys as types
from app.schema.pagination import After, Connection, Size
from app.store.integrations import api_keys


@strawberry.type
class ApiKeyQueries:
    @resolver("For admins. Newest first.")
    async def api_keys(
        self, info: Info, first: Size = None, after: After = None
    ) -> Connection[types.ApiKey]:
        context = info.context
        require_admin(context.viewer)
        page_request = context.page_request("keys", first, after)
        found = await api_keys.of_site(context.services.db, context.caller.site.id, page_request)
        return Connection.of(
            page_request, [(sort_key, types.ApiKey.of(key)) for sort_key, key in found]
        )


@strawberry.type
class ApiKeyMutations:
    @resolver("For admins. Each call makes another key.")
    async def create_api_key(
        self, info: Info, input: types.CreateApiKeyInput
    ) -> types.CreateApiKeyPayload:
        context = info.context
        key, secret = await create_key(
            context.services, context.caller, input.name, set(input.scopes), input.budget
        )
        return types.CreateApiKeyPayload(api_key=types.ApiKey.of(key), secret=secret)

    @resolver("For admins. It also ends the key's subscriptions.")
    async def revoke_api_key(
        self, info: Info, input: types.RevokeApiKeyInput
    ) -> types.RevokeApiKeyPayload:
        id = parse_record_id(RecordKind.API_KEY, "apiKeyId", input.api_key_id)
        key = await revoke_key(info.context.services, info.context.caller, id)
        return types.RevokeApiKeyPayload(api_key=types.ApiKey.of(key))
