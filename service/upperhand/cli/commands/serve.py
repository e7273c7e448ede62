"""`upperhand serve`: a private Redis, the workers and the API, under one parent."""

import errno
import logging
import os
import socket
import sys
from contextlib import ExitStack, suppress
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import click
import redis

from upperhand.cli.launcher import unix
from upperhand.cli.launcher.banner import address_of, banner
from upperhand.cli.launcher.data_dir import DataDir, data_dir_option
from upperhand.cli.launcher.private_redis import start_private_redis
from upperhand.cli.launcher.supervisor import Child, Stopped, Supervisor
from upperhand.jobs.local import usable_cores
from upperhand.store.core.connection import connect, redis_url
from upperhand.telemetry.logs import configure_logging

log = logging.getLogger(__name__)

# A worker has at most one short chunk to finish, and the API must be given longer than it drains.
WORKER_GRACE_SECONDS = 3
API_GRACE_SECONDS = 10
BACKLOG = 2_048
# Every open feed is a file, and shells allow as few as 256.
OPEN_FILES = 10_240

# -P keeps the working directory off the children's import path.
PYTHON = (sys.executable, "-P")
WORKER = "import sys; sys.argv[0] = 'upperhand-worker'; from upperhand.jobs.worker import main; main()"


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port", type=click.IntRange(0, 65_535), default=8000, show_default=True, help="0 takes a free one."
)
@data_dir_option
@click.option("--workers", type=click.IntRange(0, 1_024), help="Simulation workers.  [default: one per core]")
@click.option(
    "--api-processes", type=click.IntRange(1, 256), default=1, help="Processes that share the port."
)
@click.option(
    "--no-link", is_flag=True, help="Leave the key out of the printed link, for output that is kept."
)
def command(
    host: str, port: int, data_dir: Path, workers: int | None, api_processes: int, no_link: bool
) -> None:
    """Run the API, the web page, the workers and a private Redis.

    UPPERHAND_REDIS_URL replaces the private Redis. UPPERHAND_API_KEY sets the owner's key; without it the
    first start makes one and keeps it in the data directory.
    """
    configure_logging()
    unix.allow_open_files(OPEN_FILES)
    data = DataDir(data_dir)
    given_url = os.environ.get("UPPERHAND_REDIS_URL", "").strip()
    given_key = os.environ.get("UPPERHAND_API_KEY", "").strip()
    if given_url:
        _try_redis(redis_url())
    with suppress(Stopped), ExitStack() as stack:
        lock = None if given_url else stack.enter_context(data.locked())
        listener = stack.enter_context(_listen(host, port))
        key = given_key or data.owner_key()
        supervisor = stack.enter_context(Supervisor())
        supervisor.stop_on_signals()
        env = os.environ | {"UPPERHAND_API_KEY": key}
        if lock is not None:
            env["UPPERHAND_REDIS_URL"] = start_private_redis(supervisor, data, lock)
        supervisor.start(_worker(env) for _ in range(usable_cores() if workers is None else workers))
        apis = [_api(env, listener, supervisor.scratch) for _ in range(api_processes)]
        supervisor.start(apis)
        # Closed first, so that new connections are refused while the API drains.
        stack.callback(listener.close)
        url = address_of(host, listener.getsockname()[1])
        _await_api(supervisor, url, apis)
        click.echo(banner(url, None if given_key else data.key_file, None if no_link else key))
        while True:
            supervisor.pause()
            supervisor.revive()


def _try_redis(url: str) -> None:
    """A wrong password is refused. A Redis that is only away may yet come, so the server starts."""
    try:
        with connect(url) as client:
            client.ping()
    except redis.AuthenticationError as error:
        raise click.ClickException(
            "UPPERHAND_REDIS_URL: Redis wants another user name or password."
        ) from error
    except redis.RedisError as error:
        log.warning("Redis does not answer yet; requests get 503 until it does: %s", error)


def _listen(host: str, port: int) -> socket.socket:
    """The parent owns the socket, so connections wait in its backlog while an API process restarts."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=BACKLOG)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            message = f"Port {port} on {host} is already in use. Choose another with --port."
        else:
            message = f"Cannot listen on {host}, port {port}: {error.strerror}. Check --host and --port."
        raise click.ClickException(message) from error


def _worker(env: dict[str, str]) -> Child:
    return Child(name="worker", argv=[*PYTHON, "-c", WORKER], env=env, grace_seconds=WORKER_GRACE_SECONDS)


def _api(env: dict[str, str], listener: socket.socket, metrics_dir: Path) -> Child:
    return Child(
        name="api",
        argv=[*PYTHON, "-m", "upperhand.cli.launcher.api_process", str(listener.fileno())],
        env=env | {"PROMETHEUS_MULTIPROC_DIR": str(metrics_dir)},
        grace_seconds=API_GRACE_SECONDS,
        inherits=[listener.fileno()],
    )


def _await_api(supervisor: Supervisor, url: str, apis: list[Child]) -> None:
    while not _healthy(url):
        if not all(api.running for api in apis):
            raise click.ClickException("The API could not start. The cause is in the log above.")
        supervisor.pause()


def _healthy(url: str) -> bool:
    connection = HTTPConnection(urlsplit(url).netloc, timeout=1)
    try:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()
