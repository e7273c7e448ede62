"""What every use case is given: who is calling, and the store."""

from dataclasses import dataclass
from typing import Protocol

from upperhand.schemas.access import Caller
from upperhand.store.core.commit import Once
from upperhand.store.core.connection import AsyncRedis
from upperhand.store.live.heads import Heads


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
