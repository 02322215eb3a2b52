"""A client that retries on either server until one responds, as docs/api.md allows."""

import asyncio
from random import Random

import httpx

from chaos.cluster import Cluster
from chaos.report import Report
from tests.support.api import Api, ApiError, Json

# Shorter than many freezes, so that a retry races with its own first attempt.
_FIRST_TIMEOUT_SECONDS = 1
_PAUSE_SECONDS = 0.2


class Unavailable(Exception):
    """The server did not respond. The request may have been carried out, or may yet be."""


class Client(Api):
    def __init__(
        self,
        http: httpx.AsyncClient,
        cluster: Cluster,
        rng: Random,
        report: Report,
        bearer: str | None = None,
    ) -> None:
        # The URL is empty, because each attempt picks a server.
        super().__init__(http, "", bearer)
        self._cluster, self._rng, self._report = cluster, rng, report
        self.was_retried = False

    async def __call__(self, query: str, **variables: object) -> Json:
        seconds = _FIRST_TIMEOUT_SECONDS
        while True:
            self.was_retried = seconds > _FIRST_TIMEOUT_SECONDS
            try:
                return await self.once(query, variables, seconds)
            except Unavailable:
                seconds += 1
                self._report.counts["retries"] += 1
                await asyncio.sleep(_PAUSE_SECONDS)

    def any_url(self) -> str:
        if urls := [server.url for server in self._cluster.servers if server.url]:
            return self._rng.choice(urls)
        raise Unavailable

    async def once(self, query: str, variables: dict[str, object], seconds: float) -> Json:
        request = {"query": query, "variables": variables}
        try:
            response = await self.http.post(
                self.any_url(), json=request, headers=self.headers, timeout=seconds
            )
        except httpx.TransportError:
            raise Unavailable from None
        if response.status_code == httpx.codes.SERVICE_UNAVAILABLE:
            raise Unavailable
        return data_of(response.json())


def data_of(response: Json) -> Json:
    """Raises Unavailable if every error is UNAVAILABLE, and ApiError for any other error."""
    errors = [ApiError(error) for error in response.get("errors", [])]
    for error in errors:
        if error.code != "UNAVAILABLE":
            raise error
    if errors:
        raise Unavailable
    return response["data"]


def http_client() -> httpx.AsyncClient:
    limits = httpx.Limits(max_connections=None, keepalive_expiry=2)
    return httpx.AsyncClient(timeout=60, limits=limits, trust_env=False)
