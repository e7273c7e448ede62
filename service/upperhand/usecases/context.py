"""What every use case is given: who is calling, and the store."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from upperhand.schemas.access import Caller
from upperhand.schemas.errors import Unavailable
from upperhand.store.core.commit import Once
from upperhand.store.core.connection import AsyncRedis
from upperhand.store.live.heads import Heads

CONTENTION_SECONDS = 8


class CallContext(Protocol):
    """`once` is the idempotency key, to hand to the commit that stores the result."""

    @property
    def redis(self) -> AsyncRedis: ...

    @property
    def caller(self) -> Caller: ...

    @property
    def workspace(self) -> str: ...

    @property
    def contests(self) -> Heads: ...

    @property
    def once(self) -> Once | None: ...


@dataclass(frozen=True)
class DirectCall:
    """A call from Python. The API has a context of its own, which also holds the request."""

    redis: AsyncRedis
    caller: Caller
    contests: Heads
    once: Once | None = None

    @property
    def workspace(self) -> str:
        return self.caller.workspace


def author(caller: Caller) -> str:
    """An event's `by`: the role, and the id of the key or token."""
    return caller.role if caller.id == caller.role else f"{caller.role}:{caller.id}"


def attempts(kind: str) -> Iterator[None]:
    """Tries at a write that another may get in before. Running out of them is a refusal."""
    deadline = time.monotonic() + CONTENTION_SECONDS
    yield
    while time.monotonic() < deadline:
        yield
    raise Unavailable(
        f"other commands kept this {kind} busy for {CONTENTION_SECONDS} s; send this one again",
        code=f"{kind}_busy",
    )
