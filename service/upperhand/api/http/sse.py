"""Server-sent events, with keep-alives. Messages have no `event:` name, so a plain `onmessage` gets them.

    @route("GET", "/v1/things/{thing_id}/stream", media=(sse.MEDIA_TYPE,), when_away=sse.come_back_later)
    async def stream_thing(call: Call, thing_id: str) -> sse.EventStream | None:

A browser reconnects whenever a stream closes. Answering None, a 204, is what makes it stop.
"""

import asyncio
import logging
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

import msgspec
from litestar import Response
from litestar.response.base import ASGIResponse
from litestar.response.streaming import ASGIStreamingResponse
from litestar.types import Receive, Send

from upperhand.api.http.calls import Call, header
from upperhand.api.http.open_requests import open_requests_of
from upperhand.schemas.errors import Invalid, Refusal
from upperhand.store.core import settings
from upperhand.store.core.connection import is_away

MEDIA_TYPE = "text/event-stream"
KEEP_ALIVE_SECONDS = 10
STALLED_SECONDS = 120

_RETRY = b"retry: 1000\n\n"
_KEEP_ALIVE = b": keep-alive\n\n"
# The second stops nginx from holding messages back.
_HEADERS = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}

log = logging.getLogger(__name__)


def message(value: object, id_: int | None = None) -> bytes:
    """One message, whose data is `value` as a line of JSON."""
    return b"%sdata: %s\n\n" % (b"" if id_ is None else b"id: %d\n" % id_, msgspec.json.encode(value))


def last_event_id(call: Call) -> int | None:
    """The id of the last message that a reconnecting client got."""
    text = (header(call.request, b"last-event-id") or "").strip()
    if text and not (text.isdecimal() and len(text) < 16):
        raise Invalid("give the `id` of the last message received, a whole number", field="Last-Event-ID")
    return int(text) if text else None


def come_back_later() -> Response[bytes]:
    """In place of a 503, on which a browser gives up for good."""
    return Response(_RETRY, media_type=MEDIA_TYPE, headers=_HEADERS)


class EventStream(Response[bytes]):
    """Sends what `messages` yields, each one or more `message`s, as fast as the client reads.

    If it raises a `Refusal`, or Redis is away, the stream closes, and a client that reconnects is told why.
    """

    def __init__(self, call: Call, messages: AsyncGenerator[bytes, None]) -> None:
        super().__init__(b"", media_type=MEDIA_TYPE)
        self._sender = _Sender(call, messages)

    def to_asgi_response(self, *_: Any, **__: Any) -> ASGIResponse:
        return self._sender


class _Sender(ASGIStreamingResponse):
    """Litestar's stream, with keep-alives, a limit on stalling, and an end when the server stops."""

    def __init__(self, call: Call, messages: AsyncGenerator[bytes, None]) -> None:
        super().__init__(iterator=messages, media_type=MEDIA_TYPE, headers=_HEADERS)
        self._call = call
        self._messages = messages

    async def start_response(self, send: Send) -> None:
        # Here, so that no other request comes between finding room and taking it.
        open_requests_of(self._call.request.app).check_room(self._call.caller)
        await super().start_response(send)

    async def send_body(self, send: Send, receive: Receive) -> None:
        holds = open_requests_of(self._call.request.app)
        quiet = settings.KEEP_ALIVE_SECONDS.value_or(KEEP_ALIVE_SECONDS)
        stalled = settings.STALLED_SECONDS.value_or(STALLED_SECONDS)
        try:
            async with holds.hold(self._call.caller, receive, self._relay(send)) as relay:
                while not (await asyncio.wait([relay], timeout=quiet))[0]:
                    await _write_or_give_up(send, _KEEP_ALIVE, stalled)
            if not relay.cancelled() and (error := relay.exception()):
                log.error("A feed failed.", exc_info=error)
            await _write_or_give_up(send, b"", stalled, more=False)
        except TimeoutError:
            log.warning("Dropped a feed whose client read nothing for %d s.", stalled)

    async def _relay(self, send: Send) -> None:
        await _write(send, _RETRY)
        try:
            async with aclosing(self._messages):
                async for chunk in self._messages:
                    await _write(send, chunk)
        except Exception as error:
            if not isinstance(error, Refusal) and not is_away(error):
                raise


async def _write(send: Send, chunk: bytes, *, more: bool = True) -> None:
    await send({"type": "http.response.body", "body": chunk, "more_body": more})


async def _write_or_give_up(send: Send, chunk: bytes, seconds: float, *, more: bool = True) -> None:
    async with asyncio.timeout(seconds):
        await _write(send, chunk, more=more)
