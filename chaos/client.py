"""A client that keeps trying, on either server, as docs/api.md says that one may."""

import asyncio

import httpx

from tests.support.api import Api, ApiError

# Shorter than many freezes, so that a retry races with its own first attempt.
_FIRST_SECONDS = 1
_PAUSE_SECONDS = 0.2


class Away(Exception):
    """The request may have been carried out, or may yet be."""


class Client(Api):
    def __init__(self, http, cluster, rng, report, bearer=None):
        super().__init__(http, None, bearer)
        self._cluster, self._rng, self._report = cluster, rng, report
        self.was_retried = False

    async def __call__(self, query, **variables):
        seconds = _FIRST_SECONDS
        while True:
            self.was_retried = seconds > _FIRST_SECONDS
            try:
                return await self.once(query, variables, seconds)
            except Away:
                seconds += 1
                self._report.counts["retries"] += 1
                await asyncio.sleep(_PAUSE_SECONDS)

    def any_url(self):
        if urls := [server.url for server in self._cluster.servers if server.url]:
            return self._rng.choice(urls)
        raise Away

    async def once(self, query, variables, seconds):
        request = {"query": query, "variables": variables}
        try:
            response = await self.http.post(
                self.any_url(), json=request, headers=self.headers, timeout=seconds
            )
        except httpx.TransportError:
            raise Away from None
        if response.status_code == httpx.codes.SERVICE_UNAVAILABLE:
            raise Away
        return data_of(response.json())


def data_of(answer):
    errors = [ApiError(error) for error in answer.get("errors", [])]
    for error in errors:
        if error.code != "UNAVAILABLE":
            raise error
    if errors:
        raise Away
    return answer["data"]


def http_client():
    limits = httpx.Limits(max_connections=None, keepalive_expiry=2)
    return httpx.AsyncClient(timeout=60, limits=limits, trust_env=False)
