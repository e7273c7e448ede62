"""The durable Redis that lives in a data directory and listens on a unix socket alone."""

import logging
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import chain
from pathlib import Path
from urllib.parse import quote

import click
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from upperhand.cli.launcher.data_dir import DataDir, InUse
from upperhand.cli.launcher.disk_guard import DiskGuard
from upperhand.cli.launcher.lost_writes import Lengths
from upperhand.cli.launcher.redis_binary import redis_binary
from upperhand.cli.launcher.supervisor import Child, Supervisor
from upperhand.store.backup.backups import clear_staged
from upperhand.store.core.connection import connect, redis_url
from upperhand.store.core.fitness import SAFE_SETTINGS
from upperhand.store.core.memory import max_memory

# `sun_path` holds 104 bytes on macOS and 108 on Linux.
SOCKET_PATH_BYTES = 100
GRACE_SECONDS = 30
LOG_TAIL_LINES = 5
NOTE_SECONDS = 1.0

DURABLE = SAFE_SETTINGS | {"save": ""}
# With one byte of memory Redis refuses all that would grow, and still reads and deletes.
HELD = {"maxmemory": 1, "auto-aof-rewrite-percentage": 0}

log = logging.getLogger(__name__)


class PrivateRedis:
    """Started on the locked data directory, and waited for until it has loaded."""

    def __init__(self, supervisor: Supervisor, data: DataDir, lock: int) -> None:
        socket = data.path / "redis.sock"
        if len(os.fsencode(socket)) > SOCKET_PATH_BYTES:
            socket = supervisor.scratch / "redis.sock"
        self.url = f"unix://{quote(str(socket))}"
        self.folder, log_file = data.path / "redis", data.path / "redis.log"
        self.folder.mkdir(mode=0o700, exist_ok=True)
        place = {
            "dir": self.folder,
            "logfile": log_file,
            "port": 0,
            "unixsocket": socket,
            "unixsocketperm": 600,
        }
        self._argv = [redis_binary(), *_flags(DURABLE | place)]
        self._server = Child(
            name="redis",
            argv=self._argv,
            # Redis 7.2 and later refuse to start under a locale that is not installed.
            env=os.environ | {"LC_ALL": "C"},
            grace_seconds=GRACE_SECONDS,
            inherits=[lock],
        )
        self._client = connect(self.url)
        self._unsent: dict[str, int] = {}
        self._guard = DiskGuard(self.folder, data.path / "ballast", self._hold_writes)
        self._guard.look()
        self._lengths = Lengths(self.folder, data.path / "redis-lengths")
        self._note_at = 0.0
        supervisor.start([self._server])
        _await_loading(supervisor, self._server, socket, log_file)
        if self._lengths.warning():
            # Redis cuts off half a command, but leaves the half transaction before it in the file, where the
            # next write would complete it. A second loading cuts that off too.
            supervisor.restart(self._server)
            _await_loading(supervisor, self._server, socket, log_file)
        self.warning = self._lengths.warning()
        if self.warning:
            log.error(self.warning)
        self.tend()
        clear_staged(self._client)
        if not data.url_file.exists() or data.url_file.read_text().strip() != self.url:
            data.url_file.write_text(self.url + "\n")

    def tend(self) -> None:
        """To be called many times a second."""
        self._guard.look()
        if self._unsent:
            with suppress(redis.RedisError):
                self._client.config_set(*map(str, chain.from_iterable(self._unsent.items())))
                self._unsent = {}
        if time.monotonic() >= self._note_at:
            self._note_at = time.monotonic() + NOTE_SECONDS
            self._lengths.note()
            self._guard.reclaim(self._client)

    def close(self) -> None:
        self._lengths.note()
        self._client.close()

    def _hold_writes(self, held: bool) -> None:
        self._unsent = HELD if held else {"maxmemory": max_memory(), "auto-aof-rewrite-percentage": 100}
        # For a Redis that has to be started again.
        self._server.argv = [*self._argv, *_flags(self._unsent)]


def start_private_redis(supervisor: Supervisor, data: DataDir, lock: int) -> str:
    """Start Redis for a short task, and return its URL."""
    with closing(PrivateRedis(supervisor, data, lock)) as private:
        return private.url


def _flags(settings: Mapping[str, object]) -> list[str]:
    return [text for name, value in settings.items() for text in (f"--{name}", str(value))]


@contextmanager
def redis_url_of(data_dir: Path) -> Iterator[str]:
    """The Redis that `upperhand serve` uses or would use, for commands that work on it directly.

    That is `UPPERHAND_REDIS_URL`, or the running server's private Redis, or one started for the block.
    """
    if os.environ.get("UPPERHAND_REDIS_URL", "").strip():
        yield redis_url()
        return
    data = DataDir(data_dir)
    with ExitStack() as stack:
        try:
            lock = stack.enter_context(data.locked())
        except InUse:
            if not data.url_file.exists():
                raise
            url = data.url_file.read_text().strip()
        else:
            url = start_private_redis(stack.enter_context(Supervisor()), data, lock)
        yield url


def _await_loading(supervisor: Supervisor, server: Child, socket: Path, log_file: Path) -> None:
    while not _answers(socket):
        if not server.running:
            raise click.ClickException(f"Redis could not start. The end of {log_file}:\n{_tail(log_file)}")
        supervisor.pause()


def _answers(socket: Path) -> bool:
    try:
        with redis.Redis(unix_socket_path=str(socket), retry=Retry(NoBackoff(), 0)) as client:
            return bool(client.ping())
    except (redis.ConnectionError, redis.TimeoutError):
        return False


def _tail(log_file: Path) -> str:
    lines = log_file.read_text(errors="replace").splitlines() if log_file.exists() else []
    return "\n".join(lines[-LOG_TAIL_LINES:])
