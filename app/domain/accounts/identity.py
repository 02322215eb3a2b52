"""Sites, and the people on them."""

import math
import time
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from app.domain.accounts.standing import NO_BAN, Ban, BanKind
from app.domain.integrations.records import ApiKey, Scope
from app.domain.moderation.policy import Policy

DEFAULT_SITE = "default"
ANY_ORIGIN = "*"
# The provider of users who sign in on the host site. Each import format is a provider too.
JWT_PROVIDER = "jwt"
GUEST_PROVIDER = "guest"
# Every provider that is not an import format. "key" is for the users behind API keys.
NON_IMPORT_PROVIDERS = (JWT_PROVIDER, GUEST_PROVIDER, "key", "erased")


class Role(StrEnum):
    MEMBER = "member"
    MODERATOR = "moderator"
    ADMIN = "admin"


@dataclass(frozen=True, slots=True)
class Site:
    id: int
    slug: str
    jwt_secret: str = field(repr=False)
    jwks_url: str | None = None
    jwt_issuer: str | None = None
    jwt_audience: str | None = None
    allowed_origins: tuple[str, ...] = (ANY_ORIGIN,)
    previous_secret: str | None = field(default=None, repr=False)
    previous_secret_until: datetime | None = None
    # Raising this makes every process drop the site's cached viewers.
    viewers_version: int = 0
    # The database's epoch, which is part of the names of Redis keys.
    epoch: int = 0
    # The policy is left out of the site's hash, which every signed-in request computes.
    policy: Policy = field(default=Policy(), compare=False)

    @property
    def secrets(self) -> dict[str, float]:
        """The secrets that verify tokens now, each with the Unix time at which it expires."""
        until = self.previous_secret_until.timestamp() if self.previous_secret_until else math.inf
        secrets = {self.jwt_secret: math.inf}
        if self.previous_secret and time.time() < until:
            secrets.setdefault(self.previous_secret, until)
        return secrets

    def allows_origin(self, origin: str) -> bool:
        return ANY_ORIGIN in self.allowed_origins or origin in self.allowed_origins


class User(NamedTuple):
    id: int
    name: str
    avatar_url: str | None
    is_guest: bool = False


class Claims(NamedTuple):
    """What a verified token says."""

    subject: str
    name: str
    avatar_url: str | None
    email: str | None
    role: Role
    issued_at: datetime
    expires_at: float
    provider: str = JWT_PROVIDER


_NOBODY = User(0, "", None)
_ANY_BAN = Ban(BanKind.BAN)


class Viewer(NamedTuple):
    """An authenticated user or API key. An anonymous reader has no viewer."""

    user: User
    role: Role
    expires_at: float
    # The ban can be 2 s stale, so it only decides which controls to show. Writes read it afresh.
    ban: Ban = NO_BAN
    # The credential that identified the viewer: a token's claims, or an API key.
    claims: Claims | None = None
    key: ApiKey | None = None

    @property
    def is_barred(self) -> bool:
        """Whether a ban, or an API key without the scope WRITE, keeps the viewer from writing."""
        if self.key:
            return Scope.WRITE not in self.key.scopes
        return self.ban is not NO_BAN and self.ban.in_force is BanKind.BAN

    @property
    def moderates(self) -> bool:
        return self.role is not Role.MEMBER

    @property
    def as_non_author(self) -> "Viewer":
        """A viewer with the same role and the same right to write, who has written nothing."""
        return Viewer(_NOBODY, self.role, 0, _ANY_BAN if self.is_barred else NO_BAN)


# Whoever runs the command line. The audit log names nobody.
OPERATOR = Viewer(_NOBODY, Role.ADMIN, math.inf)
