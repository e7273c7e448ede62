"""Child processes that are started again when they die, and never outlive their parent."""

import logging
import signal
import subprocess
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from upperhand.cli.launcher.child_processes import KEEPER as KEEPER
from upperhand.cli.launcher.child_processes import Family

log = logging.getLogger(__name__)

POLL_SECONDS = 0.05
FIRST_PAUSE_SECONDS = 0.1
LONGEST_PAUSE_SECONDS = 5.0
STEADY_SECONDS = 10.0


class Stopped(Exception):
    """A signal asked the parent to stop."""


@dataclass(kw_only=True)
class Child:
    """A program to keep running. After SIGTERM it has `grace_seconds` before it is killed."""

    name: str
    argv: Sequence[str]
    env: Mapping[str, str]
    grace_seconds: float
    inherits: Sequence[int] = ()
    process: subprocess.Popen[bytes] = field(init=False)
    started_at: float = field(init=False)
    restart_at: float | None = field(init=False, default=None)
    pause_seconds: float = field(init=False, default=FIRST_PAUSE_SECONDS)

    @property
    def running(self) -> bool:
        return self.process.poll() is None


class Supervisor:
    """Runs children in a process group of their own, so that Ctrl-C reaches the parent alone.

    Leaving the `with` block stops them a tier at a time, the last started first. `scratch` is a private
    directory with a short path, removed with them.
    """

    def __init__(self) -> None:
        self._family = Family()
        self.scratch = self._family.scratch
        self._stop_asked = False
        self._tiers: list[list[Child]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            for tier in reversed(self._tiers):
                _stop(tier, self._family)
        finally:
            self._family.close()

    def stop_on_signals(self) -> None:
        """From now on Ctrl-C and its kin make `pause` raise `Stopped`, and interrupt nothing else."""

        def ask(*_: object) -> None:
            self._stop_asked = True

        for number in self._family.stop_signals():
            signal.signal(number, ask)

    def pause(self) -> None:
        time.sleep(POLL_SECONDS)
        if self._stop_asked:
            raise Stopped

    def start(self, tier: Iterable[Child]) -> None:
        self._tiers.append([])
        for child in tier:
            self._spawn(child)
            self._tiers[-1].append(child)

    def restart(self, child: Child) -> None:
        _stop([child], self._family)
        self._spawn(child)

    def revive(self) -> None:
        """Start again whatever has died, pausing longer each time for one that keeps dying."""
        children = [child for tier in self._tiers for child in tier]
        self._family.keep([child.process for child in children])
        now = time.monotonic()
        for child in children:
            if child.running:
                continue
            if child.restart_at is None:
                _plan_restart(child, now)
            elif now >= child.restart_at:
                self._spawn(child)

    def _spawn(self, child: Child) -> None:
        child.process = self._family.spawn(child.argv, child.env, child.inherits)
        child.started_at = time.monotonic()
        child.restart_at = None


def _plan_restart(child: Child, now: float) -> None:
    if now - child.started_at > STEADY_SECONDS:
        child.pause_seconds = FIRST_PAUSE_SECONDS
    fields = {"child": child.name, "status": child.process.returncode, "pause_seconds": child.pause_seconds}
    log.warning("a process died and will be started again", extra={"fields": fields})
    child.restart_at = now + child.pause_seconds
    child.pause_seconds = min(2 * child.pause_seconds, LONGEST_PAUSE_SECONDS)


def _stop(tier: list[Child], family: Family) -> None:
    asked_at = time.monotonic()
    for child in tier:
        family.ask_to_stop(child.process)
    for child in tier:
        try:
            child.process.wait(asked_at + child.grace_seconds - time.monotonic())
        except subprocess.TimeoutExpired:
            log.warning(
                "a process did not stop in time and was killed", extra={"fields": {"child": child.name}}
            )
            child.process.kill()
            child.process.wait()
