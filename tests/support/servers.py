"""Real processes for tests and benchmarks: `upperhand serve`, a Redis of one's own, more workers.

with Server(tmp_path, workers=0, env={"UPPERHAND_LOG_LEVEL": "debug"}) as server:
    with server.client() as client:
        ...
    server.restart()  # on the same port and data
"""

import os
import re
import signal
import socket
import ssl
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil
import redis

from upperhand.cli.launcher.redis_binary import redis_binary

BIN = Path(sys.executable).parent
UPPERHAND = str(BIN / "upperhand")
# The first worker on a machine compiles the kernel.
START_SECONDS = 280
STOP_SECONDS = 45
MEMORY_BYTES = 512 * 2**20
# Trusts nobody. Left to itself, each httpx client spends a tenth of a second reading certificates.
NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def wait_until(condition, seconds=60, what="the condition"):
    """Poll until `condition()` is true, and return its value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what}.")
        time.sleep(0.05)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def environment(**settings):
    """This process's environment without the developer's own server settings, plus `settings`."""
    kept = ("UPPERHAND_REDIS_SERVER", "UPPERHAND_CACHE_DIR")
    env = {name: value for name, value in os.environ.items() if name in kept or "UPPERHAND_" not in name}
    return env | settings


def upperhand(*args, env=None, **options):
    """Run the `upperhand` command to its end, capturing its output as text."""
    argv = [UPPERHAND, *map(str, args)]
    options.setdefault("timeout", START_SECONDS)
    return subprocess.run(argv, env=environment(**env or {}), capture_output=True, text=True, **options)


def alive(process):
    """A process that has ended and has not been reaped yet counts as gone."""
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Server:
    """One `upperhand serve`, with its data and its output under `home`.

    `start` returns once a worker is ready, or with `workers=0` once the API answers.
    """

    def __init__(self, home, *, workers=1, args=(), env=None, data_dir=None, program=UPPERHAND):
        self.home = Path(home)
        self.data_dir = Path(data_dir or self.home / "data")
        self.workers, self.args, self.program = workers, args, program
        self.env = environment(**env or {})
        self.port = 0

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def key(self):
        return self.env.get("UPPERHAND_API_KEY") or (self.data_dir / "api-key").read_text().strip()

    @property
    def redis_url(self):
        return self.env.get("UPPERHAND_REDIS_URL") or (self.data_dir / "redis-url").read_text().strip()

    @property
    def output(self):
        """What the latest start printed."""
        return (self.home / "serve.out").read_text()

    @property
    def log(self):
        """What every process has logged, over all starts."""
        return (self.home / "serve.log").read_text()

    def client(self, key=None, **options):
        """An httpx client with the owner's key, or with another."""
        return httpx.Client(**self._client_options(key) | options)

    def async_client(self, key=None, **options):
        return httpx.AsyncClient(**self._client_options(key) | options)

    def redis(self, **options):
        return redis.Redis.from_url(self.redis_url, **options)

    def start(self):
        self.home.mkdir(parents=True, exist_ok=True)
        place = ["--port", self.port, "--data-dir", self.data_dir, "--workers", self.workers]
        argv = [str(part) for part in (self.program, "serve", *place, *self.args)]
        with (self.home / "serve.out").open("w") as out, (self.home / "serve.log").open("a") as log:
            self.process = subprocess.Popen(argv, env=self.env, cwd=self.home, stdout=out, stderr=log)
        try:
            self.port = int(wait_until(self._printed_port, START_SECONDS, "the API"))
            if self.workers:
                self.wait_ready()
        except BaseException as error:
            self.stop()
            error.add_note(self.log[-4_000:])
            raise
        return self

    def wait_ready(self):
        with self.client() as client:
            wait_until(lambda: client.get("/readyz").is_success, START_SECONDS, "a worker")

    def stop(self, how=signal.SIGTERM):
        """Signal `serve` alone, and return its exit status."""
        self.process.send_signal(how)
        try:
            return self.process.wait(STOP_SECONDS)
        finally:
            self.process.kill()

    def restart(self, how=signal.SIGTERM):
        self.stop(how)
        return self.start()

    def processes(self, role=""):
        """The living descendants: all, or those of one role (`api`, `worker`, `redis`, `keeper`)."""
        mark = {"api": "api_process", "worker": "upperhand-worker", "keeper": "upperhand-keeper"}
        found = []
        for child in psutil.Process(self.process.pid).children(recursive=not role):
            with suppress(psutil.NoSuchProcess):
                if role == "redis":
                    matches = child.name().endswith("-server")
                else:
                    matches = not role or mark[role] in " ".join(child.cmdline())
                if matches and alive(child):
                    found.append(child)
        return found

    def _client_options(self, key):
        headers = {"Authorization": f"Bearer {key or self.key}"}
        return {
            "base_url": self.url,
            "headers": headers,
            "timeout": 120,
            "trust_env": False,
            "verify": NO_TLS,
        }

    def _printed_port(self):
        if self.process.poll() is not None:
            raise RuntimeError(f"`upperhand serve` ended with status {self.process.returncode}.")
        printed = re.search(r"serving at http://\S+:(\d+)\n", self.output)
        return printed and printed[1]


@contextmanager
def capped_server(home, **options):
    """A server with no worker, whose API process has little memory and must outlive the block."""
    with Server(home, workers=0, **options) as server:
        [api] = server.processes("api")
        if hasattr(api, "rlimit"):  # Linux alone can cap a process that is running.
            api.rlimit(psutil.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
        yield server
        assert server.processes("api") == [api]


@contextmanager
def running(argv, log_file, env=None) -> Iterator[subprocess.Popen]:
    """Any program, for the length of the block."""
    with Path(log_file).open("a") as log:
        process = subprocess.Popen([str(part) for part in argv], env=env, stdout=log, stderr=log)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def extra_worker(redis_url, log_file):
    """One `upperhand-worker`, for the length of a `with` block. It may still be starting."""
    return running([BIN / "upperhand-worker"], log_file, environment(UPPERHAND_REDIS_URL=redis_url))


@contextmanager
def tcp_redis(home, *settings, port=None, tls=False) -> Iterator[int]:
    """A durable Redis on a loopback port, which is yielded. `settings` are more of its flags."""
    port = port or free_port()
    ports = ["--port", 0, "--tls-port", port] if tls else ["--port", port]
    durable = ["--appendonly", "yes", "--appendfsync", "always"]
    argv = [redis_binary(), "--bind", "127.0.0.1", *ports, "--dir", home, *durable, *settings]
    log_file = Path(home) / f"redis-{port}.log"
    log_file.unlink(missing_ok=True)
    with running(argv, log_file, environment(LC_ALL="C")) as process:
        wait_until(lambda: "Ready to accept" in log_file.read_text() or process.poll() is not None)
        assert process.poll() is None, log_file.read_text()
        yield port
