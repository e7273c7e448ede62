"""What the API reads from the environment."""

import os
from dataclasses import dataclass, field

from upperhand.schemas.errors import Invalid
from upperhand.store.connection import redis_url

REQUESTS_PER_MINUTE = 600_000


@dataclass(frozen=True)
class Settings:
    """With no `api_key`, only the keys that `upperhand keys` made are let in."""

    redis_url: str = field(repr=False)
    api_key: str = field(default="", repr=False)
    cors_origins: tuple[str, ...] = ("*",)
    requests_per_minute: int = REQUESTS_PER_MINUTE

    @classmethod
    def from_environment(cls) -> "Settings":
        origins = os.environ.get("UPPERHAND_CORS_ORIGINS", "*").replace(",", " ").split()
        rate = os.environ.get("UPPERHAND_REQUESTS_PER_MINUTE", "").strip() or str(REQUESTS_PER_MINUTE)
        if not rate.isdecimal():
            raise Invalid(
                f"{rate!r} is not a whole number; give one, or 0 for no limit",
                field="UPPERHAND_REQUESTS_PER_MINUTE",
            )
        return cls(
            redis_url=redis_url(),
            api_key=os.environ.get("UPPERHAND_API_KEY", "").strip(),
            cors_origins=tuple(origin.rstrip("/").lower() for origin in origins),
            requests_per_minute=int(rate),
        )
