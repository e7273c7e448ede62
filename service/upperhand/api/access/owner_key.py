"""The owner's key is the only one that a person chooses, and so the only one that could be guessed."""

import asyncio
import time
from itertools import pairwise

from upperhand.schemas.errors import Invalid

LEAST_CHARS = 20
LEAST_VARIETY = 10
PROMPT_REFUSALS_PER_MINUTE = 20
SLOWED_SECONDS = 1


def refuse_if_guessable(key: str, source: str = "UPPERHAND_API_KEY") -> None:
    # A run such as 12345 or a repeated word takes few different steps from one character to the next.
    steps = {ord(after) - ord(before) for before, after in pairwise(key)}
    if len(key) < LEAST_CHARS or len(steps) < LEAST_VARIETY:
        raise Invalid(
            f"this key could be guessed; use {LEAST_CHARS} or more random characters, "
            "such as `openssl rand -hex 24` prints",
            field=source,
        )


class WrongKeys:
    """Only the refusal is slowed. A right key never waits, so nobody can lock another caller out."""

    def __init__(self) -> None:
        self._minute_ends = 0.0
        self._count = 0

    async def slow(self) -> None:
        if (now := time.monotonic()) > self._minute_ends:
            self._minute_ends, self._count = now + 60, 0
        self._count += 1
        if self._count > PROMPT_REFUSALS_PER_MINUTE:
            await asyncio.sleep(SLOWED_SECONDS)
