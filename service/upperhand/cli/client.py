"""Talking to a server, for the commands that take `--url`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeVar

import click

from upperhand.cli.launcher.data_dir import DataDir, data_dir_option
from upperhand.cli.terminal import plain
from upperhand.schemas.errors import Refusal
from upperhand.schemas.jobs.common import Status
from upperhand.schemas.probes import Health

if TYPE_CHECKING:
    import httpx

REPLY_SECONDS = 120
FOLLOW_SECONDS = 0.25
LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1")
# Someone is watching, and would rather hear soon that the server is away.
RETRIES = 2


class Followed(Protocol):
    @property
    def id(self) -> str: ...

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
    """A `Client` for a `with` block. Whatever goes wrong is raised as a `ClickException`."""

    def __init__(self, url: str, key: str | None, data_dir: Path) -> None:
        from upperhand.client import Client  # Here, because it takes longer to import than a small run takes.

        self.url, key = credentials(url, key, data_dir)
        self._client = Client(self.url, key, timeout=REPLY_SECONDS, retries=RETRIES)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def get(self, path: str, kind: type[Answer], **query: str | float | None) -> Answer:
        with as_messages():
            return self._client.get(path, kind, **query)

    def post(self, path: str, body: object, kind: type[Answer], **query: str | float | None) -> Answer:
        """`body` is a struct to send as JSON, bytes to send as they are, or None."""
        with as_messages():
            return self._client.post(path, body, kind, **query)

    def follow(self, path: str, kind: type[Job], on_update: Callable[[Job], object], **query: str) -> Job:
        """Wait for the job at `path` to be done. Ctrl-C cancels it on the server too."""
        with as_messages():
            try:
                return self._client.job(path, kind).wait(None, on_update, FOLLOW_SECONDS, **query)
            except KeyboardInterrupt:
                self._client.request("POST", f"{path}/cancel")
                raise

    def is_compiling(self) -> bool:
        """Whether a job waits for the kernel. A server that has no worker says so in the job's warnings."""
        with suppress(click.ClickException):
            return self.get("/readyz", Health).compiling
        return False

    def request(
        self, method: str, path: str, content: bytes | None = None, query: dict[str, Any] | None = None
    ) -> "httpx.Response":
        """A successful answer, for what is not JSON. Query parameters that are None are left out."""
        with as_messages():
            return self._client.request(method, path, content, query)


def credentials(url: str, key: str | None, data_dir: Path) -> tuple[str, str]:
    """The address and the key that `server_options` stand for."""
    from upperhand.client import wire

    try:
        address = wire.address_of(url)
        key = key or _local_key(data_dir, address.host in LOCAL_HOSTS)
        wire.http_options(url, key, REPLY_SECONDS)
    except Refusal as refusal:
        cause = refusal.detail.removeprefix(f"{refusal.field}: ")
        raise click.BadParameter(cause, param_hint=f"--{refusal.field}") from refusal
    return str(address), key


@contextmanager
def as_messages() -> Iterator[None]:
    from upperhand.client import ClientError, Unreachable

    try:
        yield
    except Unreachable as error:
        raise click.ClickException(plain(f"{error} Check --url, and that the server is running.")) from error
    except ClientError as error:
        raise click.ClickException(plain(str(error))) from error
    except Refusal as refusal:
        faults = [f"  {fault.field}: {fault.detail}" for fault in refusal.errors]
        lines = [refusal.detail, *(line for line in faults if line.strip() not in refusal.detail)]
        raise click.ClickException("\n".join(map(plain, lines))) from refusal


def _local_key(data_dir: Path, local: bool) -> str:
    """The data directory's key is never sent to another machine unasked."""
    data = DataDir(data_dir)
    if local:
        with suppress(OSError):
            if data.key_file.is_file():
                return data.owner_key()
    raise click.ClickException("The server needs a key. Give --key, or set UPPERHAND_API_KEY.")
