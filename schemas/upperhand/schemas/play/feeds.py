"""Following a contest, and its events made ready to post in a chat."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from upperhand.schemas import limits
from upperhand.schemas.base import Record, Request
from upperhand.schemas.contests import After, EventRange

PostFormat = Literal["text", "markdown", "html", "foundry"]
Wait = Annotated[
    float,
    Meta(
        ge=0,
        description=f"Seconds to wait for an event if there is none yet, cut to {limits.WAIT_SECONDS}.",
    ),
]


class FeedStart(Request, kw_only=True):
    after: After = 0


class EventPoll(EventRange, kw_only=True):
    wait: Wait = 0


class PostPoll(EventPoll, kw_only=True):
    format: PostFormat = "text"


class FoundryFace(Struct, frozen=True):
    """One that is not `active` does not count, as the other d20 of a roll with advantage."""

    result: int
    active: bool


class _FoundryPart(Struct, frozen=True, kw_only=True, tag_field="class"):
    evaluated: bool = True


class FoundryDie(_FoundryPart, frozen=True, kw_only=True, tag="Die"):
    number: int
    faces: int
    results: tuple[FoundryFace, ...]


class FoundryOperator(_FoundryPart, frozen=True, kw_only=True, tag="OperatorTerm"):
    operator: Literal["+", "-"]


class FoundryNumber(_FoundryPart, frozen=True, kw_only=True, tag="NumericTerm"):
    number: int


FoundryTerm = FoundryDie | FoundryOperator | FoundryNumber


class FoundryRoll(_FoundryPart, frozen=True, kw_only=True, tag="Roll"):
    """What Foundry VTT's `Roll.fromData` takes."""

    formula: str
    total: int
    terms: tuple[FoundryTerm, ...]


class Post(Record, kw_only=True):
    """One chat message. `seq` is the last event that it tells of, and `speaker` a contestant's id."""

    seq: int
    content: str
    speaker: str | None = None
    rolls: tuple[FoundryRoll, ...] = ()
