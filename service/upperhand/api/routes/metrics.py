"""Prometheus metrics: those of this server's API processes, and the queues' from Redis."""

import asyncio
import os

from litestar import Response
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, CollectorRegistry, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from upperhand.api.http.routing import Call, route
from upperhand.schemas.errors import Forbidden
from upperhand.store.core.connection import AsyncRedis, is_away
from upperhand.store.core.names import DEFAULT_WORKSPACE
from upperhand.store.work.jobs import trials_run
from upperhand.store.work.queues import queue_depths
from upperhand.store.work.workers import count_workers


class _Readings(Collector):
    def __init__(self, metrics: list[Metric]) -> None:
        self._metrics = metrics

    def collect(self) -> list[Metric]:
        return self._metrics


@route("GET", "/metrics", documented=False)
async def read_metrics(call: Call) -> Response[bytes]:
    """The figures cover every workspace, so they are for the keys of the owner's alone."""
    if call.workspace != DEFAULT_WORKSPACE:
        raise Forbidden(f"metrics take the owner's key, or a key of the workspace {DEFAULT_WORKSPACE!r}")
    try:
        shared = await _from_redis(call.redis)
    except Exception as error:
        if not is_away(error):
            raise
        shared = []
    up = GaugeMetricFamily("upperhand_redis_up", "1 if Redis answers.", value=bool(shared))
    text = await asyncio.to_thread(_exposition, [up, *shared])
    return Response(text, headers={"Content-Type": CONTENT_TYPE_LATEST})


async def _from_redis(redis: AsyncRedis) -> list[Metric]:
    depth = GaugeMetricFamily("upperhand_queue_depth", "Chunks that wait for a worker.", labels=["queue"])
    for queue, chunks in (await queue_depths(redis)).items():
        depth.add_metric([queue], chunks)
    return [
        depth,
        GaugeMetricFamily("upperhand_workers", "Workers that are alive.", value=await count_workers(redis)),
        CounterMetricFamily(
            "upperhand_trials", "Trials that workers counted.", value=await trials_run(redis)
        ),
    ]


def _exposition(shared: list[Metric]) -> bytes:
    own: Collector = REGISTRY
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        own = CollectorRegistry()
        MultiProcessCollector(own)  # type: ignore[no-untyped-call]
    return generate_latest(_Readings([*own.collect(), *shared]))


ROUTES = [read_metrics]
