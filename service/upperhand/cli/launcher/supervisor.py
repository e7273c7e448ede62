"""Child processes that are started again when they die, and never outlive their parent."""

import fcntl
import logging
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

log = logging.getLogger(__name__)

POLL_SECONDS = 0.05
FIRST_PAUSE_SECONDS = 0.1
LONGEST_PAUSE_SECONDS = 5.0
STEADY_SECONDS = 10.0

# The keeper shares a process group with every child, and reads a pipe that only the parent writes.
# However the parent ends, the pipe closes. Unlike a parent-death signal, this works on macOS too.
KEEPER = 'trap "" HUP INT TERM; read -r _; rm -rf "$1"; kill -KILL 0'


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
        self.scratch = Path(tempfile.mkdtemp(prefix="upperhand-", dir="/tmp"))
        # The lock tells systemd-tmpfiles not to clear the directory under a server that runs for weeks.
        self._scratch_lock = os.open(self.scratch, os.O_RDONLY)
        fcntl.flock(self._scratch_lock, fcntl.LOCK_SH)
        self._stop_asked = False
        self._tiers: list[list[Child]] = []
        self._keeper = self._start_keeper(group=0)
        self._group = self._keeper.pid

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            for tier in reversed(self._tiers):
                _stop(tier)
        finally:
            self._keeper.communicate()
            os.close(self._scratch_lock)

    def stop_on_signals(self) -> None:
        """From now on Ctrl-C and its kin make `pause` raise `Stopped`, and interrupt nothing else."""

        def ask(*_: object) -> None:
            self._stop_asked = True

        signal.signal(signal.SIGINT, ask)
        signal.signal(signal.SIGTERM, ask)
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As it is under `nohup`.
            signal.signal(signal.SIGHUP, ask)

    def pause(self) -> None:
        time.sleep(POLL_SECONDS)
        if self._stop_asked:
            raise Stopped

    def start(self, tier: Iterable[Child]) -> None:
        self._tiers.append([])
        for child in tier:
            self._spawn(child)
            self._tiers[-1].append(child)

    def revive(self) -> None:
        """Start again whatever has died, pausing longer each time for one that keeps dying."""
        children = [child for tier in self._tiers for child in tier]
        if self._keeper.poll() is not None:
            # A group lasts only as long as one of its members.
            group = self._group if any(child.running for child in children) else 0
            self._keeper = self._start_keeper(group)
            self._group = group or self._keeper.pid
        now = time.monotonic()
        for child in children:
            if child.running:
                continue
            if child.restart_at is None:
                _plan_restart(child, now)
            elif now >= child.restart_at:
                self._spawn(child)

    def _start_keeper(self, group: int) -> subprocess.Popen[bytes]:
        argv = ["/bin/sh", "-c", KEEPER, "upperhand-keeper", str(self.scratch)]
        return subprocess.Popen(argv, stdin=subprocess.PIPE, process_group=group)

    def _spawn(self, child: Child) -> None:
        child.process = subprocess.Popen(
            child.argv,
            env=child.env,
            stdin=subprocess.DEVNULL,
            pass_fds=child.inherits,
            process_group=self._group,
        )
        child.started_at = time.monotonic()
        child.restart_at = None


def _plan_restart(child: Child, now: float) -> None:
    if now - child.started_at > STEADY_SECONDS:
        child.pause_seconds = FIRST_PAUSE_SECONDS
    fields = {"child": child.name, "status": child.process.returncode, "pause_seconds": child.pause_seconds}
    log.warning("a process died and will be started again", extra={"fields": fields})
    child.restart_at = now + child.pause_seconds
    child.pause_seconds = min(2 * child.pause_seconds, LONGEST_PAUSE_SECONDS)


def _stop(tier: list[Child]) -> None:
    asked_at = time.monotonic()
    for child in tier:
        child.process.terminate()
    for child in tier:
        try:
            child.process.wait(asked_at + child.grace_seconds - time.monotonic())
        except subprocess.TimeoutExpired:
            log.warning(
                "a process did not stop in time and was killed", extra={"fields": {"child": child.name}}
            )
            child.process.kill()
            child.process.wait()
