"""`@route` makes a Litestar handler of a typed function, with the same checks around every one.

    @route("POST", "/v1/contests/{contest_id}/tokens", status=201, allow=Allow.GM)
    async def create_token(call: Call, contest_id: str, body: TokenRequest) -> IssuedToken:

The function's name is the operation id and its docstring the description. Its parameters are `call`, those of
the path, and optionally `query` and `body`, each a struct; `body: bytes` is an upload. It returns a struct,
`Encoded` JSON, None, or a Litestar `Response`.
"""

import re
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal, get_type_hints
from urllib.parse import parse_qs

import msgspec
from litestar import Response
from litestar.handlers import HTTPRouteHandler
from litestar.types import ASGIApp, Receive, Scope, Send

from upperhand.api.access import auth
from upperhand.api.access.auth import Allow
from upperhand.api.http.calls import Call, HttpRequest, decode_body, header, once_for, read_bytes, services_of
from upperhand.api.http.metering import WhileConnected
from upperhand.api.http.queries import joined, only_value
from upperhand.formats.reading.decoding import convert
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid, Refusal
from upperhand.store.access import shares
from upperhand.store.access.holders import holders_of
from upperhand.store.core.commit import AlreadyDone, recall
from upperhand.store.core.connection import is_away
from upperhand.usecases.answers import Encoded, Value, encoded
from upperhand.usecases.contests.forks import LONG_LOG_BYTES
from upperhand.usecases.contests.receipts import first_answer

__all__ = ["Allow", "Call", "Encoded", "Route", "Value", "encoded", "route"]

Handler = Callable[..., Awaitable[Any]]
Method = Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
JSON = "application/json"
# A log is held as it came and as it will be stored, and is decoded an event at a time.
LOG_COPIES = 3
LARGE_ANSWER_BYTES = 128 * 2**10
# Most requests are over sooner, and are spared a second look at their key.
RECHECK_AFTER_SECONDS = 0.02


@dataclass(frozen=True)
class Route:
    """One operation. The options are those of `route`."""

    method: Method
    path: str
    function: Handler
    allow: Allow
    status: int
    writes: bool
    body_bytes: int
    answer: object
    media: tuple[str, ...]
    examples: Mapping[str, object]
    documented: bool
    when_away: Callable[[], Response[Any]] | None
    takes_log: bool = False

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.function, include_extras=True)

    @cached_property
    def path_type(self) -> Any:
        """A struct of the path's parameters."""
        fields = [(name, self.hints[name]) for name in re.findall(r"\{(\w+)", self.path)]
        return msgspec.defstruct("Path", fields)

    @cached_property
    def _path_is_text(self) -> bool:
        return all(field.type is str for field in msgspec.structs.fields(self.path_type))

    def handler(self) -> HTTPRouteHandler:
        async def handle(request: HttpRequest) -> ASGIApp:
            try:
                result = await self._run(request)
            except Exception as error:
                if self.when_away is None or not is_away(error):
                    raise
                result = self.when_away()
            if result is None:
                result = Response(b"", status_code=204)
            if isinstance(result, Response):
                return result.to_asgi_response(None, request, status_code=200)
            content = result if isinstance(result, bytes) else msgspec.json.encode(result)
            return partial(_send_json, content, self.status)

        path = re.sub(r"\{(\w+)\}", r"{\1:str}", self.path)
        return HTTPRouteHandler(
            path,
            # Monitors and installers ask what is public with HEAD.
            http_method=["GET", "HEAD"]
            if self.method == "GET" and self.allow is Allow.PUBLIC
            else self.method,
            name=self.function.__name__,
            status_code=200,
            request_max_body_size=self.body_bytes,
        )(handle)

    async def _run(self, request: HttpRequest) -> Any:
        query_string = request.scope["query_string"]
        query = parse_qs(query_string.decode(errors="replace")) if query_string else {}
        call = await self._admit(request, query.pop("token", []))
        admitted = time.monotonic()
        arguments = self._arguments(request, query)
        key_in_body = None
        if "body" in self.hints:
            data = await self._read_body(request)
            await _recheck(call, admitted)
            arguments["body"], key_in_body = await decode_body(data, self.hints["body"])
        if self.writes and self.method == "POST":
            call.once = once_for(call, arguments.get("body"), key_in_body)
        try:
            # A write goes on without its caller, who may come back for it with an idempotency key.
            if self.writes and not self.takes_log:
                return await self._answer(call, arguments)
            with WhileConnected(request.receive):
                answer = await self._answer(call, arguments)
            await _recheck(call, admitted)
            return answer
        except AlreadyDone as done:
            return await first_answer(call, done.answer)

    async def _answer(self, call: Call, arguments: dict[str, Any]) -> Any:
        try:
            return await self.function(call, **arguments)
        except Refusal:
            # A repeat may be refused only because the first went through, and must get its answer.
            await recall(call.redis, call.once)
            raise

    async def _read_body(self, request: HttpRequest) -> bytes:
        """Its memory is taken first. Until it is read, one that states no length counts as the longest."""
        copies = LOG_COPIES if self.takes_log else shares.DECODED_TIMES
        stated = header(request, b"content-length")
        if stated is None and header(request, b"transfer-encoding"):
            await shares.take(shares.MEMORY, copies * self.body_bytes)
            data = await read_bytes(request, self.body_bytes)
            shares.keep_only(shares.MEMORY, copies * len(data))
            return data
        size = int(stated or 0)
        if size <= self.body_bytes:
            if self.takes_log and size > LONG_LOG_BYTES:
                await shares.take_long_log()
            await shares.take(shares.MEMORY, copies * size)
        return await read_bytes(request, self.body_bytes)

    async def _admit(self, request: HttpRequest, query_tokens: list[str]) -> Call:
        services = services_of(request.app)
        if self.allow is Allow.PUBLIC:
            return Call(request, services.redis, auth.NOBODY)
        query_token = only_value("token", query_tokens) if query_tokens else None
        bearer = auth.bearer_in(header(request, b"authorization"), query_token)
        caller = await auth.identify(
            services.redis,
            services.settings.api_key,
            services.wrong_keys,
            bearer,
            in_url=query_token is not None,
        )
        await services.rate_limit.admit(caller)
        contest_id = request.path_params.get("contest_id")
        auth.authorize(caller, self.allow, contest_id, writes=self.writes)
        if tab := shares.current_tab.get():
            tab.open_for(holders_of(caller, contest_id))
        return Call(request, services.redis, caller, bearer)

    def _arguments(self, request: HttpRequest, query: dict[str, list[str]]) -> dict[str, Any]:
        arguments = dict(request.path_params)
        if not self._path_is_text:
            arguments = msgspec.structs.asdict(convert(arguments, self.path_type))
        query.pop("_", None)  # What script libraries add to defeat caches.
        if kind := self.hints.get("query"):
            arguments["query"] = convert(joined(query, kind), kind)
        elif query and self.allow is not Allow.PUBLIC:
            raise Invalid("this route takes no query parameters; leave it out", field=next(iter(query))[:100])
        return arguments


async def _recheck(call: Call, admitted: float) -> None:
    """A key may be revoked while its request sends a body, waits for a job or is worked on."""
    if time.monotonic() - admitted > RECHECK_AFTER_SECONDS:
        await auth.refuse_if_revoked(call.redis, call.caller, call.bearer)


async def _send_json(content: bytes, status: int, _: Scope, __: Receive, send: Send) -> None:
    """In place of a `Response`, which costs a tenth of a live command."""
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(content))]
    is_large = len(content) > LARGE_ANSWER_BYTES
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": content, "more_body": is_large})
    if is_large:
        # This waits for the client to read, so one who does not goes on holding their share.
        await send({"type": "http.response.body", "body": b"", "more_body": False})


def route(
    method: Method,
    path: str,
    *,
    allow: Allow = Allow.OWNER,
    status: int = 200,
    writes: bool | None = None,
    body_bytes: int = limits.BODY_BYTES,
    answer: object = None,
    media: tuple[str, ...] = (),
    examples: Mapping[str, object] | None = None,
    documented: bool = True,
    when_away: Callable[[], Response[Any]] | None = None,
    takes_log: bool = False,
) -> Callable[[Handler], Route]:
    """Declare a route.

    `writes` is false for a POST that only computes, which read-only keys may then call. `when_away` answers
    in place of the 503 when Redis is away. A route that `takes_log` counts a large body as a long log, and
    stops when its caller hangs up, though it writes. The rest is for OpenAPI: the JSON `answer` and other
    `media` of a function that returns a `Response`, and `examples` of the body.
    """

    def declare(function: Handler) -> Route:
        return Route(
            method=method,
            path=path,
            function=function,
            allow=allow,
            status=status,
            writes=method != "GET" if writes is None else writes,
            body_bytes=body_bytes,
            answer=answer,
            media=media,
            examples=examples or {},
            documented=documented,
            when_away=when_away,
            takes_log=takes_log,
        )

    return declare
