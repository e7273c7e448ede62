"""One real server for the whole session, and the switches for the slow tiers."""

import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.servers import Server

CLIENTS = Path(__file__).parent / "clients"

# The collector would otherwise walk everything that the tests import, again and again.
gc.set_threshold(50_000)
# No linear algebra is done here, and the threads that numpy starts for it spin on every core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile(
    "repeatable", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")


def pytest_ignore_collect(collection_path, config):
    """The client tests need more than Python, so they run only when their folder is named."""
    named = any(Path(arg).resolve().is_relative_to(CLIENTS) for arg in config.args)
    return True if collection_path == CLIENTS and not named else None


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """`upperhand serve` with two workers. A test that stops or breaks a server starts its own."""
    env = {"UPPERHAND_KEEP_ALIVE_SECONDS": "1"}
    with Server(tmp_path_factory.mktemp("server"), workers=2, env=env) as running:
        yield running


@pytest.fixture(scope="session")
def client(server):
    """An httpx client of `server` that holds the owner's key."""
    with server.client() as owner:
        yield owner
