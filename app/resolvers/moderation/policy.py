"""Root fields that read and change a site's moderation policy."""

import strawberry

from app.actions.moderation.policy import update_policy
from app.domain.permissions import require_admin
from app.schema.context import Info
from app.schema.fields import resolver
from app.schema.moderation.policy import Policy, UpdatePolicyInput, UpdatePolicyPayload


@strawberry.type
class PolicyQueries:
    @resolver("For admins. How this site is moderated.")
    async def policy(self, info: Info) -> Policy:
        require_admin(info.context.viewer)
        site = await info.context.services.auth.read_site(info.context.caller.site.slug)
        return Policy.of(site.policy)


@strawberry.type
class PolicyMutations:
    @resolver("For admins. It applies to comments that are posted or edited from now on.")
    async def update_policy(self, info: Info, input: UpdatePolicyInput) -> UpdatePolicyPayload:
        changes = {name: field.value for name, field in vars(input).items() if field}
        policy = await update_policy(info.context.services, info.context.caller, changes)
        return UpdatePolicyPayload(policy=Policy.of(policy))
