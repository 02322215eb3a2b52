"""What the checks are given, and what they give back."""

from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Literal, NamedTuple

from app.database.pool import Database
from app.database.redis import OptionalRedis, RedisAway
from app.domain.errors import Unavailable
from app.settings import Settings
from app.telemetry.faults import describe


class Finding(NamedTuple):
    verdict: Literal["ok", "warn", "FAIL", "skip"]
    words: str


def ok(fact: str) -> Finding:
    return Finding("ok", f"{fact}.")


def warn(problem: str, advice: str) -> Finding:
    return Finding("warn", f"{problem}. {advice}.")


def fail(problem: str, advice: str) -> Finding:
    return Finding("FAIL", f"{problem}. {advice}.")


def reason(error: Exception) -> str:
    cause = error.__cause__ if isinstance(error, Unavailable | RedisAway) else None
    return describe(cause or error)


class Skipped(Exception):
    pass


@dataclass
class DiagnosisContext:
    settings: Settings
    # The same, with the URLs of those embedded servers that are running.
    running: Settings
    # Closed after the last check.
    stack: AsyncExitStack
    # Set by the checks that find them so.
    reached_db: Database | None = None
    reached_redis: OptionalRedis | None = None
    is_migrated: bool = False

    @property
    def db(self) -> Database:
        if self.reached_db is None:
            raise Skipped("It needs PostgreSQL.")
        return self.reached_db

    @property
    def migrated_db(self) -> Database:
        if self.reached_db and not self.is_migrated:
            raise Skipped("It needs this version's tables.")
        return self.db

    @property
    def redis(self) -> OptionalRedis:
        if self.reached_redis is None:
            raise Skipped("It needs Redis.")
        return self.reached_redis
