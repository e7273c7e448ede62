"""What is sent and what an answer means, with no I/O."""

import os
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

import httpx
import msgspec

from upperhand.client.errors import ServerError, Unreachable, error_of, is_passing
from upperhand.schemas.errors import Invalid, Problem
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.setups import Setup

TIMEOUT_SECONDS = 120.0
RETRIES = 5
FIRST_PAUSE_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 60.0
POLL_SECONDS = 25.0
LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1")

Answer = TypeVar("Answer")
Fields = Mapping[str, Any] | msgspec.Struct
Source = Fields | str | os.PathLike[str]


def address_of(url: str) -> httpx.URL:
    try:
        address = httpx.URL(url.strip() if "://" in url else f"http://{url.strip()}")
    except httpx.InvalidURL as error:
        raise Invalid(f"{url!r} is no address: {error}", field="url") from error
    if address.scheme not in ("http", "https") or not address.host:
        raise Invalid(f"{url!r} is no address; give one such as http://127.0.0.1:8000", field="url")
    return address


def http_options(url: str, key: str, timeout: float) -> dict[str, Any]:
    address = address_of(url)
    if not key.strip() or not key.strip().isprintable():
        raise Invalid("it cannot be sent in a header; give the server's key, or a token", field="key")
    return {
        "base_url": address,
        "headers": {b"Authorization": f"Bearer {key.strip()}".encode()},
        "timeout": timeout,
        # A proxy has no way to this machine.
        "trust_env": address.host not in LOCAL_HOSTS,
    }


def path_of(collection: str, id_: str) -> str:
    return f"{collection}/{quote(id_, safe='')}"


def document(source: Source, kind: type[msgspec.Struct]) -> Fields:
    """A path is read as a YAML or JSON file of this `kind`. The server judges the rest."""
    if isinstance(source, Mapping | msgspec.Struct):
        return source
    from upperhand.formats.reading.files import read_document  # Here, because YAML is slow to import.

    return read_document(Path(source).read_bytes(), str(source), kind)


def study_of(setup: Source | None, fields: Mapping[str, Any]) -> dict[str, Any]:
    adventure = fields.get("adventure")
    return {
        **fields,
        "contest": None if setup is None else document(setup, Setup),
        "adventure": None if adventure is None else document(adventure, Adventure),
    }


def merged(whole: Fields, fields: Mapping[str, Any]) -> dict[str, Any]:
    """`whole`, with those of `fields` that are not None."""
    base = whole if isinstance(whole, Mapping) else msgspec.to_builtins(whole)
    return {**base, **{name: value for name, value in fields.items() if value is not None}}


class Attempts:
    """One request, and its repeats. Every POST has an idempotency key, so a repeat stores nothing twice."""

    def __init__(
        self, method: str, path: str, body: object, query: Mapping[str, Any] | None, retries: int
    ) -> None:
        own = (
            body.get("idempotency_key")
            if isinstance(body, Mapping)
            else getattr(body, "idempotency_key", None)
        )
        self._key = own or (uuid.uuid4().hex if method == "POST" else None)
        self._retries, self._failures = retries, 0
        self.request: dict[str, Any] = {
            "method": method,
            "url": path,
            "content": body if body is None or isinstance(body, bytes) else msgspec.json.encode(body),
            "params": {name: value for name, value in (query or {}).items() if value is not None},
            "headers": {"Idempotency-Key": self._key} if self._key and not own else {},
        }

    def succeeded(self, response: httpx.Response) -> bool:
        is_repeated_delete = self._failures > 0 and self.request["method"] == "DELETE"
        return response.is_success or (is_repeated_delete and response.status_code == 404)

    def pause_after(self, failure: httpx.Response | httpx.HTTPError, server: httpx.URL) -> float:
        """The seconds until the next attempt. If there is to be none, the failure is raised."""
        error, asked = _error(failure, str(server).rstrip("/")), ""
        if isinstance(error, Unreachable):
            error.idempotency_key = self._key
        if isinstance(failure, httpx.Response):
            asked = failure.headers.get("Retry-After", "")
        if self._failures >= self._retries or not is_passing(error):
            raise error from (failure if isinstance(failure, Exception) else None)
        pause: float = (
            float(asked) if asked.isdecimal() else FIRST_PAUSE_SECONDS * 2 ** min(self._failures, 8)
        )
        self._failures += 1
        return min(pause, LONGEST_PAUSE_SECONDS)


def _error(failure: httpx.Response | httpx.HTTPError, server: str) -> Exception:
    if isinstance(failure, httpx.HTTPError):
        return Unreachable(f"Cannot reach {server}: {str(failure) or type(failure).__name__}.")
    try:
        return error_of(decoded(failure, Problem))
    except ServerError as error:
        if failure.status_code in (502, 503, 504):
            return Unreachable(f"Cannot reach {server}: a proxy answered HTTP {failure.status_code}.")
        return error


def decoded(response: httpx.Response, kind: type[Answer]) -> Answer:
    try:
        return msgspec.json.decode(response.content, type=kind)
    except msgspec.DecodeError as error:
        server = f"{response.url.scheme}://{response.url.netloc.decode()}"
        raise ServerError(
            f"{server} gave an answer (HTTP {response.status_code}) that is not Upperhand's, "
            "or is a newer release's. Check the address."
        ) from error
