"""Probes for a supervisor or a load balancer."""

from upperhand.api.http.routing import Allow, Call, route
from upperhand.schemas.probes import Health
from upperhand.store.core.fitness import why_full
from upperhand.store.work.compiling import is_compiling
from upperhand.store.work.jobs import require_worker


@route("GET", "/healthz", allow=Allow.PUBLIC)
async def check_health(call: Call) -> Health:
    """Say that the process is up."""
    return Health("ok")


@route("GET", "/readyz", allow=Allow.PUBLIC)
async def check_readiness(call: Call) -> Health:
    """Say that Redis answers and has room, and that a worker is alive.

    `compiling` is true while some job waits for the kernel to be compiled.
    """
    if refusal := await why_full(call.redis):
        raise refusal
    await require_worker(call.redis)
    return Health("ok", compiling=await is_compiling(call.redis))


ROUTES = [check_health, check_readiness]
