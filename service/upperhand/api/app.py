"""The one place that wires the API together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from litestar import Litestar
from litestar.config.cors import CORSConfig
from litestar.datastructures import State

from upperhand.api.http.calls import Services, services_of
from upperhand.api.http.discovery import all_routes, route_modules
from upperhand.api.http.metering import CANCEL_AGAIN_SECONDS, Tabs
from upperhand.api.http.problems import answer_error
from upperhand.api.http.request_log import RequestLog
from upperhand.api.settings import Settings
from upperhand.api.threads import sharing_threads
from upperhand.store.access.rate import RateLimit
from upperhand.store.core.connection import connect_async
from upperhand.store.core.quota import keep_counting
from upperhand.store.live.heads import Heads
from upperhand.usecases.contests.timekeeping import keep_time


def create_app(settings: Settings | None = None) -> Litestar:
    """The app, set up from the environment. It starts even while Redis is away."""
    settings = settings or Settings.from_environment()
    redis = connect_async(settings.redis_url)
    lifespans = [module.LIFESPAN for module in route_modules() if hasattr(module, "LIFESPAN")]
    services = Services(settings, redis, RateLimit(redis, settings.requests_per_minute), Heads(redis))
    app = Litestar(
        route_handlers=[route.handler() for route in all_routes()],
        state=State({"services": services}),
        lifespan=[sharing_threads, _closing_redis, _doing_chores, *lifespans],
        exception_handlers={Exception: answer_error},
        cors_config=CORSConfig(
            allow_origins=list(settings.cors_origins),
            expose_headers=["Retry-After", "Content-Disposition", "X-Request-Id"],
        ),
        openapi_config=None,
        logging_config=None,
    )
    app.asgi_handler = RequestLog(Tabs(app.asgi_handler))
    return app


@asynccontextmanager
async def _closing_redis(app: Litestar) -> AsyncIterator[None]:
    try:
        yield
    finally:
        await services_of(app).redis.aclose()


@asynccontextmanager
async def _doing_chores(app: Litestar) -> AsyncIterator[None]:
    services = services_of(app)
    chores = [
        asyncio.create_task(keep_counting(services.redis)),
        asyncio.create_task(keep_time(services.redis, services.contests)),
    ]
    try:
        yield
    finally:
        for chore in chores:
            while chore.cancel():
                await asyncio.wait([chore], timeout=CANCEL_AGAIN_SECONDS)
