"""The diagnosis context that the doctor's checks share, and the findings that they return."""

from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Literal, NamedTuple

from app.database.pool import Database
from app.database.redis import OptionalRedis, RedisUnavailable
from app.domain.errors import Unavailable
from app.settings import Settings
from app.telemetry.exceptions import describe


class Finding(NamedTuple):
    verdict: Literal["ok", "warn", "FAIL", "skip"]
    message: str


def ok(summary: str) -> Finding:
    return Finding("ok", f"{summary}.")


def warn(problem: str, advice: str) -> Finding:
    return Finding("warn", f"{problem}. {advice}.")


def fail(problem: str, advice: str) -> Finding:
    return Finding("FAIL", f"{problem}. {advice}.")


def reason(error: Exception) -> str:
    """Describes an error safely. For an outage, it describes the underlying cause."""
    cause = error.__cause__ if isinstance(error, Unavailable | RedisUnavailable) else None
    return describe(cause or error)


class CheckSkipped(Exception):
    """Raised by a check that does not apply, or that needs a server which was not reached."""


@dataclass
class DiagnosisContext:
    settings: Settings
    # The settings, with the URLs of any embedded servers that are running.
    running_settings: Settings
    # This stack holds the connections, and is closed after the last check.
    stack: AsyncExitStack
    # Earlier checks set these for later ones.
    reached_db: Database | None = None
    reached_redis: OptionalRedis | None = None
    is_migrated: bool = False

    @property
    def db(self) -> Database:
        if self.reached_db is None:
            raise CheckSkipped("It needs PostgreSQL.")
        return self.reached_db

    @property
    def migrated_db(self) -> Database:
        if self.reached_db and not self.is_migrated:
            raise CheckSkipped("It needs this version's tables.")
        return self.db

    @property
    def redis(self) -> OptionalRedis:
        if self.reached_redis is None:
            raise CheckSkipped("It needs Redis.")
        return self.reached_redis
