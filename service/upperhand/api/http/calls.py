"""What a handler is given: the caller, Redis, and the request's body and idempotency key."""

import asyncio
import email.utils
import hashlib
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import msgspec
from litestar import Litestar, Request
from litestar.exceptions import InternalServerException
from litestar.exceptions.http_exceptions import RequestEntityTooLarge

from upperhand.api.access.owner_key import WrongKeys
from upperhand.api.settings import Settings
from upperhand.formats.reading.decoding import convert, decode_json, parse_json
from upperhand.schemas.access import Caller
from upperhand.schemas.commands import Command
from upperhand.schemas.errors import Invalid, TooLarge, Unreadable
from upperhand.store.access.rate import RateLimit
from upperhand.store.core import names
from upperhand.store.core.commit import Once
from upperhand.store.core.connection import AsyncRedis
from upperhand.store.live.heads import Heads

IDEMPOTENCY_KEY_CHARS = 255
INLINE_BODY_BYTES = 32 * 2**10

HttpRequest = Request[Any, Any, Any]


@dataclass(frozen=True, slots=True)
class Services:
    """What one API process shares among its requests."""

    settings: Settings
    redis: AsyncRedis
    rate_limit: RateLimit
    contests: Heads
    wrong_keys: WrongKeys = field(default_factory=WrongKeys)


def services_of(app: Litestar) -> Services:
    services: Services = app.state["services"]
    return services


@dataclass(slots=True)
class Call:
    """One request. `once` is its idempotency key, to hand to the commit that stores its result."""

    request: HttpRequest
    redis: AsyncRedis
    caller: Caller
    bearer: str = ""
    once: Once | None = None
    contests: Heads = field(init=False)

    @property
    def workspace(self) -> str:
        return self.caller.workspace

    def __post_init__(self) -> None:
        self.contests = services_of(self.request.app).contests


def header(request: HttpRequest, name: bytes) -> str | None:
    """One header, by its lower-case name, without parsing all the others."""
    for key, value in request.scope["headers"]:
        if key == name:
            return value.decode(errors="replace")
    return None


async def read_bytes(request: HttpRequest, most_bytes: int) -> bytes:
    """The body, whatever its content type says. Litestar stops reading at the route's limit."""
    try:
        with suppress(RequestEntityTooLarge):
            # `Request.body` would keep it until the next collection of garbage.
            if len(data := b"".join([piece async for piece in request.stream()])) <= most_bytes:
                return data
    except InternalServerException:
        raise Unreadable("the connection closed before the body was whole; send it again") from None
    raise TooLarge(f"the body may be at most {most_bytes:,} bytes on this route; send less", field="body")


async def decode_body(data: bytes, kind: Any) -> tuple[Any, object]:
    """The body as a `kind`, and apart from it the `idempotency_key` that it held."""
    if kind is bytes:
        return data, None
    if len(data) > INLINE_BODY_BYTES:
        return await asyncio.to_thread(_decode, data, kind)
    return _decode(data or b"{}", kind)


def _decode(data: bytes, kind: Any) -> tuple[Any, object]:
    # Programs send commands, and speed counts.
    if kind == Command:
        command = decode_json(data, kind)
        key = command.idempotency_key
        return command if key is None else msgspec.structs.replace(command, idempotency_key=None), key
    raw = parse_json(data)
    key = raw.pop("idempotency_key", None) if isinstance(raw, dict) else None
    return convert(raw, kind), key


def _unquoted(value: str | None) -> str | None:
    """The header's specification has the key as a quoted string, and most clients send it bare."""
    return email.utils.unquote(value) if value and value.startswith('"') else value


def once_for(call: Call, body: object, key_in_body: object) -> Once | None:
    """The key is scoped to its caller and route. Spacing and field order do not make a new request."""
    key_in_header = _unquoted(header(call.request, b"idempotency-key"))
    key = key_in_header if key_in_body is None else key_in_body
    if key is None:
        return None
    if type(key) not in (str, int) or not 1 <= len(str(key)) <= IDEMPOTENCY_KEY_CHARS:
        raise Invalid(f"give a text of 1 to {IDEMPOTENCY_KEY_CHARS} characters", field="idempotency_key")
    if key_in_header not in (None, str(key)):
        raise Invalid("it differs from the Idempotency-Key header; send one of them", field="idempotency_key")
    scope = call.request.scope
    place = hashlib.sha256(msgspec.json.encode((call.caller.id, scope["path"], str(key))))
    content = body if isinstance(body, bytes) else msgspec.json.encode(body, order="deterministic")
    fingerprint = hashlib.sha256(scope["query_string"] + b"\n" + content)
    return Once(names.key(call.workspace, "once", place.hexdigest()[:40]), fingerprint.hexdigest()[:40])
