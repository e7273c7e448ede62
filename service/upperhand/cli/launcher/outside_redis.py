"""Checking, at the start, a Redis that someone else has set up."""

import logging
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import click
import redis

from upperhand.schemas.errors import Invalid, Refusal
from upperhand.store.backup.backups import clear_staged
from upperhand.store.core.connection import UNCHECKED_VARIABLE, connect
from upperhand.store.core.fitness import SAFE_SETTINGS, durability_settings, memory_mib, require_supported

RETRY_SECONDS = 0.25

log = logging.getLogger(__name__)


class OutsideRedis:
    """Refused at once if it is unfit. One that is away is waited for, and `tend` refuses it when it comes."""

    def __init__(self, url: str, *, accept_loss: bool) -> None:
        self.url = url
        self.memory_mib = 0
        self._accept_loss = accept_loss
        self._refusal: Refusal | None = None
        self._is_fit = False
        self._mark: Path | None = None
        try:
            self._check()
        except redis.AuthenticationError as error:
            raise click.ClickException(
                "UPPERHAND_REDIS_URL: Redis wants another user name or password."
            ) from error
        except redis.RedisError as error:
            log.warning("Redis does not answer yet; requests get 503 until it does: %s", error)
            threading.Thread(target=self._keep_trying, name="redis-check", daemon=True).start()

    def hold_back(self, scratch: Path) -> dict[str, str]:
        """The variables that keep an API process from this Redis until it is found fit."""
        if self._is_fit:
            return {}
        self._mark = scratch / "redis-unchecked"
        self._mark.touch()
        return {UNCHECKED_VARIABLE: str(self._mark)}

    def tend(self) -> None:
        if self._refusal:
            raise self._refusal
        if self._is_fit and self._mark:
            self._mark.unlink(missing_ok=True)
            self._mark = None

    def _keep_trying(self) -> None:
        try:
            while True:
                time.sleep(RETRY_SECONDS)
                with suppress(redis.RedisError):
                    return self._check()
        except Refusal as refusal:
            self._refusal = refusal

    def _check(self) -> None:
        with connect(self.url) as client:
            client.ping()
            require_supported(client)
            self._require_durable(durability_settings(client))
            self.memory_mib = memory_mib(client)
            clear_staged(client)
        self._is_fit = True

    def _require_durable(self, found: dict[str, str]) -> None:
        if weak := [name for name, safe in SAFE_SETTINGS.items() if found.get(name, safe) != safe]:
            has = ", ".join(f"`{name} {found[name]}`" for name in weak)
            danger = f"can lose events that it has acknowledged, since it has {has}"
            if not self._accept_loss:
                raise Invalid(
                    f"this Redis {danger}; run `upperhand backup` if it holds data, and set "
                    f"{_safe(SAFE_SETTINGS)}, or give --accept-data-loss",
                    field="UPPERHAND_REDIS_URL",
                )
            log.warning("This Redis %s.", danger)
        if hidden := [name for name in SAFE_SETTINGS if name not in found]:
            log.warning("This Redis hides some of its settings. See that it has %s.", _safe(hidden))


def _safe(names: Iterable[str]) -> str:
    return ", ".join(f"`{name} {SAFE_SETTINGS[name]}`" for name in names)
