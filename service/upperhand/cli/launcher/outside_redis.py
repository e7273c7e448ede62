"""Checking, at the start, a Redis that someone else has set up."""

import logging
import threading
import time
from contextlib import suppress

import click
import redis

from upperhand.schemas.errors import Refusal
from upperhand.store.core.connection import connect
from upperhand.store.core.fitness import durability_warning, require_version

RETRY_SECONDS = 1.0

log = logging.getLogger(__name__)


def check_outside_redis(url: str) -> bool:
    """Refuses a wrong password or an old version. False for a Redis that is only away, and may yet come."""
    try:
        _check(url)
    except redis.AuthenticationError as error:
        raise click.ClickException(
            "UPPERHAND_REDIS_URL: Redis wants another user name or password."
        ) from error
    except redis.RedisError as error:
        log.warning("Redis does not answer yet; requests get 503 until it does: %s", error)
        return False
    return True


def check_when_it_answers(url: str) -> None:
    def keep_trying() -> None:
        while True:
            time.sleep(RETRY_SECONDS)
            try:
                with suppress(redis.RedisError):
                    return _check(url)
            except Refusal as refusal:
                return log.error(refusal.detail)

    threading.Thread(target=keep_trying, name="redis-check", daemon=True).start()


def _check(url: str) -> None:
    with connect(url) as client:
        client.ping()
        require_version(client)
        if warning := durability_warning(client):
            log.warning(warning)
