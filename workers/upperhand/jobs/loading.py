"""Loads builds of the kernel in the background, so that a worker plays other jobs while one compiles."""

from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait

from upperhand.kernel import engine
from upperhand.kernel.compiler.builds import EVERY_BUILD, AnyBuild

# One at a time, as numba would have it anyway.
_loader = ThreadPoolExecutor(1, "loader")
_loads: dict[AnyBuild, Future[object]] = {}
_ready: set[AnyBuild] = set()


def prepare_builds() -> None:
    """Load those that are compiled, since that cannot be done while another compiles. Begin the plainest."""
    engine.writable_cache()
    are_loaded(filter(engine.is_compiled, EVERY_BUILD), within_seconds=None)
    are_loaded([engine.PLAINEST], within_seconds=0)


def are_loaded(builds: Iterable[AnyBuild], *, within_seconds: float | None) -> bool:
    """If they are not, loading goes on. One that has failed raises its error, and is tried anew next time."""
    wanted = [build for build in dict.fromkeys(builds) if build not in _ready]
    if not wanted:
        return True
    for build in wanted:
        if build not in _loads:
            _loads[build] = _loader.submit(engine.load, build)
    pending = wait([_loads[build] for build in wanted], within_seconds).not_done
    for build in wanted:
        if _loads[build] not in pending and _loads[build].exception():
            _loads.pop(build).result()
    _ready.update(build for build in wanted if _loads[build] not in pending)
    return not pending
