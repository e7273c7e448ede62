"""Key names and ids. A workspace is its keys' hash tag, so one script may touch any of them."""

import re
import secrets
import time
from datetime import UTC, datetime
from functools import lru_cache

PREFIX = "upperhand"
DEFAULT_WORKSPACE = "default"


def key(workspace: str, *parts: str | int) -> str:
    """`key("w", "contest", "7", "events")` is `upperhand:{w}:contest:7:events`."""
    place = ":".join(map(str, parts))
    # Ids come from URLs, and one with a colon must not name another thing's key.
    if place.count(":") >= len(parts):
        place = ":".join(str(part).replace(":", "%3A") for part in parts)
    return f"{PREFIX}:{{{workspace}}}:{place}"


def workspace_of(key: str) -> str:
    """Empty for a key that is no workspace's."""
    return key.partition("{")[2].partition("}")[0]


def new_id() -> str:
    """Ids sort by the time they were made."""
    return f"{time.time_ns() // 1000:013x}{secrets.token_hex(4)[:7]}"


def is_id(text: str) -> bool:
    return re.fullmatch(r"[0-9a-f]{20}", text) is not None


def now() -> str:
    """The time as RFC 3339 in UTC, to the millisecond."""
    time_ns = time.time_ns()
    return f"{_second(time_ns // 10**9)}.{time_ns // 10**6 % 1000:03}Z"


@lru_cache(maxsize=1)
def _second(since_epoch: int) -> str:
    return datetime.fromtimestamp(since_epoch, UTC).strftime("%Y-%m-%dT%H:%M:%S")
