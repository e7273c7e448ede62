"""Gives every request an id, one line in the log and a place in the metrics."""

import logging
import os
import re
import sys
import time
from functools import cache
from http import HTTPMethod

from litestar.types import ASGIApp, Message, Receive, Scope, Send
from prometheus_client import Histogram

from upperhand.telemetry.logs import log_line, request_id
from upperhand.telemetry.metrics import REQUEST_SECONDS

log = logging.getLogger("upperhand.requests")

HEADER = b"x-request-id"
PLAIN_ID = re.compile(rb"[\w.-]{1,64}")
METHODS = frozenset(method.value for method in HTTPMethod)
PROBES = frozenset({"/healthz", "/readyz", "/metrics"})


class RequestLog:
    """Wraps the whole application, so that it sees refusals and unknown paths too.

    A line names the route, not the URL: a query, or a path that was mistyped, may hold a token.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        arrived = time.perf_counter()
        name = _id_of(scope)

        async def send_and_record(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), (HEADER, name.encode())]
                _record(scope, name, message["status"], time.perf_counter() - arrived)
            await send(message)

        before = request_id.set(name)
        try:
            await self.app(scope, receive, send_and_record)
        finally:
            request_id.reset(before)


def _id_of(scope: Scope) -> str:
    """A proxy's or a client's own id is kept, so that one request can be followed through both logs."""
    for header, value in scope["headers"]:
        if header == HEADER and PLAIN_ID.fullmatch(value):
            return value.decode()
    return os.urandom(8).hex()


def _record(scope: Scope, name: str, status: int, seconds: float) -> None:
    # Labels come from fixed sets, or any caller could grow the metrics without bound.
    method = str(scope.get("method")) if scope.get("method") in METHODS else "other"
    route = scope.get("path_template") or "unmatched"
    _timer(method, route, status).observe(seconds)
    level = logging.DEBUG if route in PROBES else logging.INFO
    if not log.isEnabledFor(level):
        return
    fields: dict[str, object] = {"request_id": name, "method": method, "route": route, "status": status}
    fields["ms"] = round(1000 * seconds, 2)
    if status < 400 and (parameters := scope.get("path_params")):
        fields["id"] = next(iter(parameters.values()))
    # Written directly: a `logging` record would cost several times all the rest of this module.
    line = log_line(time.time(), "info" if level == logging.INFO else "debug", log.name, "request", fields)
    sys.stderr.write(line + "\n")


@cache
def _timer(method: str, route: str, status: int) -> Histogram:
    return REQUEST_SECONDS.labels(method, route, status)
