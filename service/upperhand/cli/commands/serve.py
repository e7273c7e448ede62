"""`upperhand serve`: a private Redis, the workers and the API, under one parent."""

import errno
import os
import socket
import sys
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import click

from upperhand.api.access.owner_key import refuse_if_guessable
from upperhand.cli.launcher import unix
from upperhand.cli.launcher.banner import address_of, banner
from upperhand.cli.launcher.data_dir import DataDir, data_dir_option
from upperhand.cli.launcher.outside_redis import OutsideRedis
from upperhand.cli.launcher.private_redis import PrivateRedis
from upperhand.cli.launcher.supervisor import Child, Stopped, Supervisor
from upperhand.jobs.local import usable_cores
from upperhand.store.core.connection import redis_url
from upperhand.store.core.disk import FOLDER_VARIABLE
from upperhand.store.core.memory import max_memory
from upperhand.store.core.settings import REDIS_MIB
from upperhand.telemetry.logs import configure_logging

# A worker has at most one short chunk to finish, and the API must be given longer than it drains.
WORKER_GRACE_SECONDS = 3
API_GRACE_SECONDS = 10
BACKLOG = 2_048
# Every open feed is a file, and shells allow as few as 256.
OPEN_FILES = 20_480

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
@click.option("--no-link", is_flag=True, help="Leave the key out of the link, even on a terminal.")
@click.option(
    "--accept-data-loss",
    is_flag=True,
    envvar="UPPERHAND_ACCEPT_DATA_LOSS",
    show_envvar=True,
    help="Use your own Redis even if it can lose events that it has acknowledged.",
)
def command(
    host: str,
    port: int,
    data_dir: Path,
    workers: int | None,
    api_processes: int,
    no_link: bool,
    accept_data_loss: bool,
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
    outside = OutsideRedis(redis_url(), accept_loss=accept_data_loss) if given_url else None
    redis_mib = REDIS_MIB.value_or(outside.memory_mib) if outside else max_memory() // 2**20
    with suppress(Stopped), ExitStack() as stack:
        lock = None if given_url else stack.enter_context(data.locked())
        listener = stack.enter_context(_listen(host, port))
        key = given_key or data.owner_key()
        refuse_if_guessable(key, "UPPERHAND_API_KEY" if given_key else str(data.key_file))
        supervisor = stack.enter_context(Supervisor())
        supervisor.stop_on_signals()
        env = os.environ | {"UPPERHAND_API_KEY": key, REDIS_MIB.variable: str(redis_mib)}
        private = None if lock is None else stack.enter_context(closing(PrivateRedis(supervisor, data, lock)))
        if private:
            env |= {"UPPERHAND_REDIS_URL": private.url, FOLDER_VARIABLE: str(private.folder)}
        if outside:
            env |= outside.hold_back(supervisor.scratch)
        supervisor.start(_worker(env) for _ in range(usable_cores() if workers is None else workers))
        apis = [_api(env, listener, supervisor.scratch) for _ in range(api_processes)]
        supervisor.start(apis)
        # Closed first, so that new connections are refused while the API drains.
        stack.callback(listener.close)
        url = address_of(host, listener.getsockname()[1])
        _await_api(supervisor, url, apis)
        # Any other output is kept, in a file or a journal that others may read.
        link_key = key if sys.stdout.isatty() and not no_link else None
        click.echo(banner(url, None if given_key else data.key_file, link_key))
        if private and private.warning:
            click.secho(private.warning, fg="red", bold=True)
        while True:
            supervisor.pause()
            if redis := private or outside:
                redis.tend()
            supervisor.revive()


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
