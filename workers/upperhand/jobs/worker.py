"""`upperhand-worker`: an RQ worker that keeps the kernel loaded, and outlasts Redis being away."""

import logging
import pkgutil
import signal
import socket
import sys
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from types import FrameType

import click
from redis import RedisError
from redis.client import Pipeline
from rq import Queue, SimpleWorker
from rq.exceptions import StopRequested
from rq.job import Job
from rq.serializers import JSONSerializer

from upperhand.analysis.planning.tags import tagged_plans
from upperhand.jobs.sweep import SWEEP_SECONDS, sweep
from upperhand.jobs.warmup import warm_up_worker
from upperhand.schemas.errors import Refusal
from upperhand.store.core.connection import SyncRedis, connect, redis_url
from upperhand.store.core.fitness import require_supported
from upperhand.store.work.queues import ALL_BULK, ALL_QUEUES, CHUNK_FUNCTION
from upperhand.store.work.workers import BEAT_SECONDS, beat, leave, living_workers
from upperhand.telemetry.logs import configure_logging

RECONNECT_SECONDS = 1.0
# RQ waits on its queues for 15 s less than this, and gives the reply 10 s more.
RQ_WORKER_TTL_SECONDS = 20
REPLY_SECONDS = 15
BULK_TURN_SECONDS = 2.0

log = logging.getLogger(__name__)


class WorkerProcess:
    """One process's time as a worker. It lasts through any number of RQ workers and connections."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.name = f"{socket.gethostname()}/{uuid.uuid4().hex}"
        self.chunk_id: str | None = None
        self.over = threading.Event()

    def work(self) -> None:
        pulse = threading.Thread(target=self._pulse, args=[connect(self.url)], name="pulse", daemon=True)
        pulse.start()
        while not self.over.is_set():
            # RQ gives up when Redis fails it at the wrong moment, so each try is a new RQ worker.
            with suppress(StopRequested), connect(self.url, reply_seconds=REPLY_SECONDS) as redis:
                _unless_redis_fails(lambda: WarmWorker(self, redis).work(logging_level="WARNING"))
                time.sleep(0 if self.over.is_set() else RECONNECT_SECONDS)
        pulse.join(BEAT_SECONDS)

    def _pulse(self, redis: SyncRedis) -> None:
        """Say that this worker is alive. The first of the living also sweeps for lost chunks."""
        suspects: set[str] = set()
        swept = time.monotonic()

        def tick() -> None:
            nonlocal suspects, swept
            beat(redis, self.name, self.chunk_id)
            if time.monotonic() - swept >= SWEEP_SECONDS:
                suspects = sweep(redis, suspects) if living_workers(redis)[:1] == [self.name] else set()
                swept = time.monotonic()

        while not self.over.is_set():
            try:
                _unless_redis_fails(tick)
            except Exception:
                log.exception("The sweep for lost chunks failed")
            self.over.wait(BEAT_SECONDS)
        _unless_redis_fails(lambda: leave(redis, self.name))


class WarmWorker(SimpleWorker):
    """Runs chunks in its own process: a fork would load the kernel anew for each."""

    max_connection_wait_time = RECONNECT_SECONDS

    def __init__(self, shift: WorkerProcess, redis: SyncRedis) -> None:
        super().__init__(
            ALL_QUEUES,
            connection=redis,
            serializer=JSONSerializer,
            worker_ttl=RQ_WORKER_TTL_SECONDS,
            maintenance_interval=60,
            log_job_description=False,
        )
        self._process = shift
        self._bulk_served = self._renewed = time.monotonic()

    def execute_job(self, job: Job, queue: Queue) -> None:
        self._process.chunk_id = job.id
        try:
            super().execute_job(job, queue)
        finally:
            self._process.chunk_id = None

    def heartbeat(self, timeout: int | None = None, pipeline: Pipeline | None = None) -> None:
        """RQ would renew its record four times a chunk, each in three writes that wait for the disk."""
        if pipeline is not None or time.monotonic() - self._renewed >= BEAT_SECONDS:
            super().heartbeat(timeout, pipeline)
            self._renewed = time.monotonic()

    def set_state(self, state: str, pipeline: Pipeline | None = None) -> None:
        if state != self.get_state():
            super().set_state(state, pipeline)

    def reorder_queues(self, reference_queue: Queue) -> None:
        """Interactive chunks go first, but a stream of them does not stop bulk work for good."""
        if reference_queue.name in ALL_BULK:
            self._bulk_served = time.monotonic()
        overdue = time.monotonic() - self._bulk_served > BULK_TURN_SECONDS
        self._ordered_queues = sorted(self.queues, key=lambda queue: (queue.name in ALL_BULK) != overdue)

    def request_stop(self, signum: int, frame: FrameType | None) -> None:
        """Stop after the chunk in hand. RQ's own handler writes to Redis, which may be away."""
        if self._process.over.is_set():
            return
        self._process.over.set()
        if self._process.chunk_id is None:
            raise StopRequested

    def check_for_suspension(self, burst: bool) -> None:
        """RQ calls this before it takes each chunk."""
        if self._process.over.is_set():
            raise StopRequested
        super().check_for_suspension(burst)

    def subscribe(self) -> None:
        """Jobs are cancelled through their ledgers, so RQ's command channel and its thread are not needed."""


def _unless_redis_fails(action: Callable[[], object]) -> None:
    try:
        action()
    except RedisError as error:
        log.warning("Redis is away or full: %s", error)


def _work(url: str) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit(0))
    with connect(url) as redis:
        _unless_redis_fails(lambda: require_supported(redis))
    # Before the first beat, so that a worker counts as alive only once it can answer, or say why it waits.
    warm_up_worker()
    pkgutil.resolve_name(CHUNK_FUNCTION)
    tagged_plans()
    log.info("The worker is ready")
    WorkerProcess(url).work()


def _check(url: str) -> None:
    try:
        with connect(url) as redis:
            hosts = [name.rpartition("/")[0] for name in living_workers(redis)]
    except RedisError as error:
        raise click.ClickException(f"Redis does not answer: {error}") from error
    if socket.gethostname() not in hosts:
        raise click.ClickException("No worker on this host is alive.")


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="upperhand")
@click.option("--check", is_flag=True, help="Start nothing: fail unless a worker on this host is alive.")
def main(check: bool) -> None:
    """Run one worker for the Redis at UPPERHAND_REDIS_URL. Start one for each core that you can spare."""
    try:
        configure_logging()
        (_check if check else _work)(redis_url())
    except Refusal as refusal:
        raise click.ClickException(refusal.detail) from refusal
