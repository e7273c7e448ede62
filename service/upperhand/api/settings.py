"""What the API reads from the environment."""

import os
from dataclasses import dataclass, field

from upperhand.api.access.owner_key import refuse_if_guessable
from upperhand.store.core.connection import redis_url
from upperhand.store.core.settings import Setting, check_all

REQUESTS_PER_MINUTE = 600_000
OPEN_FEEDS = 8_000
OPEN_FEEDS_SETTING = Setting("UPPERHAND_OPEN_FEEDS", 1)


@dataclass(frozen=True)
class Settings:
    """With no `api_key`, only the keys that `upperhand keys` made are let in."""

    redis_url: str = field(repr=False)
    api_key: str = field(default="", repr=False)
    cors_origins: tuple[str, ...] = ("*",)
    requests_per_minute: int = REQUESTS_PER_MINUTE
    open_feeds: int = OPEN_FEEDS

    def __post_init__(self) -> None:
        if self.api_key:
            refuse_if_guessable(self.api_key)

    @classmethod
    def from_environment(cls) -> "Settings":
        check_all()
        origins = os.environ.get("UPPERHAND_CORS_ORIGINS", "*").replace(",", " ").split()
        return cls(
            redis_url=redis_url(),
            api_key=os.environ.get("UPPERHAND_API_KEY", "").strip(),
            cors_origins=tuple(origin.rstrip("/").lower() for origin in origins),
            requests_per_minute=Setting("UPPERHAND_REQUESTS_PER_MINUTE", 0).value_or(REQUESTS_PER_MINUTE),
            open_feeds=OPEN_FEEDS_SETTING.value_or(OPEN_FEEDS),
        )
