"""Limits that the environment may change. Each default is a constant beside the code that holds the limit."""

import os
from dataclasses import dataclass

from upperhand.rules.campaign import decide
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid


@dataclass(frozen=True)
class Setting:
    """An environment variable that holds a whole number."""

    variable: str
    least: int
    most: int | None = None

    def value_or(self, default: int) -> int:
        text = os.environ.get(self.variable, "").strip()
        if not text:
            return default
        value = int(text) if text.isdecimal() and len(text) < 100 else -1
        if value < self.least or (self.most is not None and value > self.most):
            end = "up" if self.most is None else f"to {self.most}"
            detail = f"{text[:100]!r} will not do; give a whole number from {self.least} {end}"
            raise Invalid(detail, field=self.variable)
        return value


# These three can only be lowered: clients, and other servers that import a log, rely on the defaults.
WAIT_SECONDS = Setting("UPPERHAND_WAIT_SECONDS", 1, limits.WAIT_SECONDS)
EVENTS_PER_CONTEST = Setting("UPPERHAND_EVENTS_PER_CONTEST", 1, limits.EVENTS_PER_CONTEST)
EVENTS_PER_CHARACTER = Setting("UPPERHAND_EVENTS_PER_CHARACTER", 1, decide.EVENTS_PER_CHARACTER)

SEARCH_ENTRIES_PER_PAGE = Setting("UPPERHAND_SEARCH_ENTRIES_PER_PAGE", 1, 1_000_000)
AUDIT_CPU_SECONDS = Setting("UPPERHAND_AUDIT_CPU_SECONDS", 0, 3_600)
ANSWER_SECONDS = Setting("UPPERHAND_ANSWER_SECONDS", 0, 300)
KEEP_ALIVE_SECONDS = Setting("UPPERHAND_KEEP_ALIVE_SECONDS", 1, 3_600)
STALLED_SECONDS = Setting("UPPERHAND_STALLED_SECONDS", 1, 3_600)

WORKSPACE_PERCENT = Setting("UPPERHAND_WORKSPACE_PERCENT", 1, 100)
CONTEST_PERCENT = Setting("UPPERHAND_CONTEST_PERCENT", 1, 100)
SPECTATORS_PERCENT = Setting("UPPERHAND_SPECTATORS_PERCENT", 1, 100)
TOKEN_PERCENT = Setting("UPPERHAND_TOKEN_PERCENT", 1, 100)

THREADS = Setting("UPPERHAND_THREADS", 1, 256)
WORK_MIB = Setting("UPPERHAND_WORK_MIB", 1, 1_000_000)
QUESTIONS = Setting("UPPERHAND_QUESTIONS", 1, 10_000)
LONG_LOGS = Setting("UPPERHAND_LONG_LOGS", 1, 1_000)
OPEN_REQUESTS = Setting("UPPERHAND_OPEN_REQUESTS", 1, 1_000_000)
TURN_SECONDS = Setting("UPPERHAND_TURN_SECONDS", 0, 300)
WORKSPACE_MIB = Setting("UPPERHAND_WORKSPACE_MIB", 1, 10_000_000)
REDIS_MIB = Setting("UPPERHAND_REDIS_MIB", 0, 10_000_000)
DISK_RESERVE_MIB = Setting("UPPERHAND_DISK_RESERVE_MIB", 1, 1_000_000_000)

ALL = tuple(value for value in list(globals().values()) if isinstance(value, Setting))


def check_all() -> None:
    """Refuse a bad value at the start, and not in the first request that meets it."""
    for setting in ALL:
        setting.value_or(setting.least)
