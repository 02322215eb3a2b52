"""The whole schema. After changing it, run scripts/write-schema."""

from datetime import datetime

import strawberry
from strawberry.schema.config import StrawberryConfig

from app.resolvers.accounts import AccountMutations, AccountQueries
from app.resolvers.browsing import BrowsingQueries, BrowsingSubscriptions
from app.resolvers.comments import CommentMutations, CommentQueries
from app.resolvers.counts import CountMutations, CountQueries, CountSubscriptions
from app.resolvers.identity import IdentityMutations, IdentityQueries
from app.resolvers.inbox import InboxMutations, InboxQueries, InboxSubscriptions
from app.resolvers.interests import InterestMutations, InterestQueries
from app.resolvers.moderation import ModerationMutations, ModerationQueries, ModerationSubscriptions
from app.resolvers.policy import PolicyMutations, PolicyQueries
from app.resolvers.questions import QuestionMutations, QuestionQueries
from app.resolvers.sites import SiteMutations, SiteQueries
from app.resolvers.threads import ThreadMutations, ThreadQueries, ThreadSubscriptions
from app.resolvers.webhooks import WebhookMutations, WebhookQueries
from app.schema.basics import DATE_TIME
from app.schema.events import EVENT_TYPES
from app.schema.moderation.events import MODERATION_EVENT_TYPES


@strawberry.type(description="Reading needs no token.")
class Query(
    CountQueries,
    WebhookQueries,
    SiteQueries,
    PolicyQueries,
    InterestQueries,
    QuestionQueries,
    BrowsingQueries,
    InboxQueries,
    AccountQueries,
    ModerationQueries,
    IdentityQueries,
    CommentQueries,
    ThreadQueries,
):
    pass


@strawberry.type(description="Writing needs a token, except where a field says otherwise.")
class Mutation(
    CountMutations,
    WebhookMutations,
    SiteMutations,
    InterestMutations,
    QuestionMutations,
    InboxMutations,
    PolicyMutations,
    AccountMutations,
    ModerationMutations,
    IdentityMutations,
    ThreadMutations,
    CommentMutations,
):
    pass


@strawberry.type(description="Over WebSocket or server-sent events.")
class Subscription(
    CountSubscriptions,
    BrowsingSubscriptions,
    InboxSubscriptions,
    ModerationSubscriptions,
    ThreadSubscriptions,
):
    pass


schema = strawberry.Schema(
    Query,
    Mutation,
    Subscription,
    types=[*EVENT_TYPES.values(), *MODERATION_EVENT_TYPES.values()],
    config=StrawberryConfig(scalar_map={datetime: DATE_TIME}),
)
