"""Talking to a server, for the commands that take `--url`."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeVar
from urllib.parse import urlsplit

import click
import msgspec

from upperhand.cli.launcher.data_dir import DataDir, data_dir_option
from upperhand.cli.terminal import plain
from upperhand.schemas.errors import Problem
from upperhand.schemas.jobs import OVER, Status

if TYPE_CHECKING:
    import httpx

REPLY_SECONDS = 120
FOLLOW_SECONDS = 0.25
LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1")


class Followed(Protocol):
    @property
    def status(self) -> Status: ...


Answer = TypeVar("Answer")
Job = TypeVar("Job", bound=Followed)
Function = TypeVar("Function", bound=Callable[..., Any])


def server_options(function: Function) -> Function:
    """Adds the parameters `url`, `key` and `data_dir`, which are what `Server` takes."""
    url = click.option("--url", help="Use the server at this address, such as http://127.0.0.1:8000.")
    key = click.option(
        "--key",
        envvar="UPPERHAND_API_KEY",
        show_envvar=True,
        help="The server's key.  [default: for a server on this machine, the one in the data directory]",
    )
    return url(key(data_dir_option(function)))


class Server:
    """One server, for a `with` block. Whatever goes wrong is raised as a `ClickException`."""

    def __init__(self, url: str, key: str | None, data_dir: Path) -> None:
        import httpx  # Here, because it takes longer to import than a small local run takes.

        self.url = url.strip() if "://" in url else f"http://{url.strip()}"
        try:
            local = urlsplit(self.url).hostname in LOCAL_HOSTS
            key = (key or _local_key(data_dir, local)).strip()
            self._http = httpx.Client(
                base_url=self.url,
                headers={b"Authorization": os.fsencode(f"Bearer {key}")},
                timeout=REPLY_SECONDS,
                trust_env=not local,
            )
        except (ValueError, httpx.InvalidURL) as error:
            raise click.BadParameter(f"{url!r} is no address: {error}", param_hint="--url") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def get(self, path: str, kind: type[Answer], **query: str | float | None) -> Answer:
        return self._decode(self.request("GET", path, query=query), kind)

    def post(self, path: str, body: object, kind: type[Answer], **query: str | float | None) -> Answer:
        """`body` is a struct to send as JSON, bytes to send as they are, or None."""
        content = body if body is None or isinstance(body, bytes) else msgspec.json.encode(body)
        return self._decode(self.request("POST", path, content, query), kind)

    def follow(self, path: str, kind: type[Job], on_update: Callable[[Job], object], **query: str) -> Job:
        """Wait for the job at `path` to be done. Ctrl-C cancels it on the server too."""
        try:
            while (job := self.get(path, kind, wait=FOLLOW_SECONDS, **query)).status not in OVER:
                on_update(job)
        except KeyboardInterrupt:
            self.request("POST", f"{path}/cancel")
            raise
        if job.status == "cancelled":
            raise click.ClickException("The job was cancelled on the server.")
        if job.status == "failed":
            raise click.ClickException(plain(f"The job failed: {getattr(job, 'error', None)}"))
        return job

    def request(
        self, method: str, path: str, content: bytes | None = None, query: dict[str, Any] | None = None
    ) -> "httpx.Response":
        """A successful answer, for what is not JSON. Query parameters that are None are left out."""
        import httpx

        params = {name: value for name, value in (query or {}).items() if value is not None}
        try:
            response = self._http.request(method, path, content=content, params=params)
        except httpx.LocalProtocolError as error:
            raise click.BadParameter("it cannot be sent in a header", param_hint="--key") from error
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            message = f"Cannot reach {self.url}: {error}. Check --url, and that the server is running."
            raise click.ClickException(plain(message)) from error
        if response.is_success:
            return response
        problem = self._decode(response, Problem)
        faults = [f"  {fault.field}: {fault.detail}" for fault in problem.errors]
        lines = [problem.detail, *(line for line in faults if line.strip() not in problem.detail)]
        raise click.ClickException("\n".join(map(plain, lines)))

    def _decode(self, response: "httpx.Response", kind: type[Answer]) -> Answer:
        try:
            answer: Answer = msgspec.json.decode(response.content, type=kind)
        except msgspec.DecodeError as error:
            raise click.ClickException(
                f"{self.url} gave an answer (HTTP {response.status_code}) that is not Upperhand's. "
                "Check --url."
            ) from error
        return answer


def _local_key(data_dir: Path, local: bool) -> str:
    """The data directory's key is never sent to another machine unasked."""
    data = DataDir(data_dir)
    if local:
        with suppress(OSError):
            if data.key_file.is_file():
                return data.owner_key()
    raise click.ClickException("The server needs a key. Give --key, or set UPPERHAND_API_KEY.")
