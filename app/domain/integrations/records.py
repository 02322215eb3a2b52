"""API keys, webhooks and their deliveries."""

from datetime import datetime
from enum import StrEnum, auto
from typing import NamedTuple
from uuid import UUID


class Scope(StrEnum):
    READ = auto()
    WRITE = auto()
    THREADS = auto()
    MODERATE = auto()
    ADMIN = auto()


class ApiKey(NamedTuple):
    id: int
    user_id: int
    name: str
    hint: str
    scopes: frozenset[Scope]
    # Points a minute.
    budget: int
    created_at: datetime
    revoked_at: datetime | None


class SiteEventKind(StrEnum):
    """The kinds of a thread's events, with the same values."""

    COMMENT_ADDED = auto()
    COMMENT_CHANGED = auto()
    COUNTS_CHANGED = auto()
    THREAD_CHANGED = auto()
    RESYNC = auto()


class Webhook(NamedTuple):
    id: int
    site_id: int
    url: str
    secret: str
    kinds: list[SiteEventKind]
    is_active: bool


class DeliveryStatus(StrEnum):
    PENDING = auto()
    DELIVERED = auto()
    FAILED = auto()


class Delivery(NamedTuple):
    id: int
    message_id: UUID
    kind: SiteEventKind
    thread_id: int
    numbers: list[int]
    created_at: datetime
    status: DeliveryStatus
    attempts: int
    due_at: datetime
    attempted_at: datetime | None
    problem: str | None
