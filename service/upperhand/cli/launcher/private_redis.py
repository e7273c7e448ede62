"""The durable Redis that lives in a data directory and listens on a unix socket alone."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import quote

import click
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from upperhand.cli.launcher.data_dir import DataDir, InUse
from upperhand.cli.launcher.redis_binary import redis_binary
from upperhand.cli.launcher.supervisor import Child, Supervisor
from upperhand.store.core.connection import redis_url
from upperhand.store.core.memory import max_memory

# `sun_path` holds 104 bytes on macOS and 108 on Linux.
SOCKET_PATH_BYTES = 100
GRACE_SECONDS = 30
LOG_TAIL_LINES = 5

# A write is on disk before it is acknowledged, and a full Redis refuses writes instead of forgetting.
DURABLE = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction", "save": ""}


def start_private_redis(supervisor: Supervisor, data: DataDir, lock: int) -> str:
    """Start Redis on the locked data directory, wait until it has loaded, and return its URL."""
    socket = data.path / "redis.sock"
    if len(os.fsencode(socket)) > SOCKET_PATH_BYTES:
        socket = supervisor.scratch / "redis.sock"
    files, log_file = data.path / "redis", data.path / "redis.log"
    files.mkdir(mode=0o700, exist_ok=True)
    place = {"dir": files, "logfile": log_file, "port": 0, "unixsocket": socket, "unixsocketperm": 600}
    room = {"maxmemory": max_memory()}
    settings = [
        text for name, value in (DURABLE | place | room).items() for text in (f"--{name}", str(value))
    ]
    server = Child(
        name="redis",
        argv=[redis_binary(), *settings],
        # Redis 7.2 and later refuse to start under a locale that is not installed.
        env=os.environ | {"LC_ALL": "C"},
        grace_seconds=GRACE_SECONDS,
        inherits=[lock],
    )
    supervisor.start([server])
    while not _answers(socket):
        if not server.running:
            raise click.ClickException(f"Redis could not start. The end of {log_file}:\n{_tail(log_file)}")
        supervisor.pause()
    url = f"unix://{quote(str(socket))}"
    data.url_file.write_text(url + "\n")
    return url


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


def _answers(socket: Path) -> bool:
    try:
        with redis.Redis(unix_socket_path=str(socket), retry=Retry(NoBackoff(), 0)) as client:
            return bool(client.ping())
    except (redis.ConnectionError, redis.TimeoutError):
        return False


def _tail(log_file: Path) -> str:
    lines = log_file.read_text(errors="replace").splitlines() if log_file.exists() else []
    return "\n".join(lines[-LOG_TAIL_LINES:])
