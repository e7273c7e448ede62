"""What the API reads from the environment."""

import os
from dataclasses import dataclass, field

from upperhand.schemas.errors import Invalid
from upperhand.store.core.connection import redis_url

REQUESTS_PER_MINUTE = 600_000
OPEN_FEEDS = 4_000


@dataclass(frozen=True)
class Settings:
    """With no `api_key`, only the keys that `upperhand keys` made are let in."""

    redis_url: str = field(repr=False)
    api_key: str = field(default="", repr=False)
    cors_origins: tuple[str, ...] = ("*",)
    requests_per_minute: int = REQUESTS_PER_MINUTE
    open_feeds: int = OPEN_FEEDS

    @classmethod
    def from_environment(cls) -> "Settings":
        origins = os.environ.get("UPPERHAND_CORS_ORIGINS", "*").replace(",", " ").split()
        return cls(
            redis_url=redis_url(),
            api_key=os.environ.get("UPPERHAND_API_KEY", "").strip(),
            cors_origins=tuple(origin.rstrip("/").lower() for origin in origins),
            requests_per_minute=_whole("UPPERHAND_REQUESTS_PER_MINUTE", REQUESTS_PER_MINUTE, least=0),
            open_feeds=_whole("UPPERHAND_OPEN_FEEDS", OPEN_FEEDS, least=1),
        )


def _whole(name: str, default: int, *, least: int) -> int:
    text = os.environ.get(name, "").strip() or str(default)
    if not text.isdecimal() or int(text) < least:
        raise Invalid(f"{text!r} will not do; give a whole number from {least} up", field=name)
    return int(text)
