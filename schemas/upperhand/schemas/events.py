"""What happened in a contest. Events hold outcomes, so a log replays without rules or dice.

Whatever a hidden sheet would give away is optional here.
"""

from typing import Literal

from msgspec import Struct

from upperhand.schemas.base import Record
from upperhand.schemas.commands import LoggedCommand
from upperhand.schemas.position import Impact, Outcome, Position, Strike
from upperhand.schemas.setups import Control, ResolvedContestant, ResolvedSetup


class Roll(Record, kw_only=True):
    """Dice with their `faces`, or a `card`, and whether the table or the server supplied them."""

    source: Literal["table", "server"]
    dice: str | None = None
    faces: tuple[int, ...] | None = None
    card: int | Literal["face"] | None = None


class InitiativeRoll(Roll, kw_only=True):
    """`parts` add up to `score`."""

    actor: str
    parts: dict[str, int] | None = None
    score: int


class Landing(Impact, kw_only=True):
    """An impact that has landed. `lost` is the points really lost, by trait."""

    lost: dict[str, int] | None = None


class BaseEvent(Struct, kw_only=True, omit_defaults=True, tag_field="type"):
    """`step` is the first `seq` of the command that caused this; that event holds the `command`.

    `text` is made when the event is read, and is not stored or hashed.
    """

    seq: int
    round: int
    step: int
    command: LoggedCommand | None = None
    time: str | None = None
    by: str | None = None
    hash: str | None = None
    text: str | None = None


class ContestStarted(BaseEvent, kw_only=True, tag="contest_started"):
    """`commitment` is the SHA-256 of the secret. `turns` is absent when initiative will decide them.

    `traits` holds, by id, what each enters with, where that is not what their sheet implies.
    """

    setup: ResolvedSetup
    rules_version: int
    commitment: str | None = None
    out: tuple[str, ...] = ()
    turns: tuple[str, ...] | None = None
    traits: dict[str, dict[str, int]] = {}


class InitiativeRolled(BaseEvent, kw_only=True, tag="initiative"):
    """`order` ranks everyone who rolled; `turns` are those who act."""

    rolls: tuple[InitiativeRoll, ...]
    order: tuple[str, ...]
    turns: tuple[str, ...]


class Rolled(BaseEvent, kw_only=True):
    """`parts` add up to `score`. `power` names a power that was drawn with, at the cost of its drawbacks."""

    actor: str
    skill: str | None = None
    attribute: str | None = None
    source: Literal["table", "server"]
    dice: str | None = None
    faces: tuple[int, ...] | None = None
    card: int | Literal["face"] | None = None
    parts: dict[str, int] | None = None
    score: int
    botch: bool = False
    effort_from: str | None = None
    attack: Strike | None = None
    power: str | None = None
    ready_in_round: int | None = None


class Acted(Rolled, kw_only=True, tag="action"):
    target: str


class Reacted(Rolled, kw_only=True, tag="reaction"):
    """A positive `margin` is the actor's win. `may_push` says that one of the two may still push."""

    margin: int
    clash: bool = False
    may_push: bool = False


class Pushed(BaseEvent, kw_only=True, tag="push"):
    actor: str
    points: int | None = None
    effort_from: str | None = None
    margin: int


class FatigueSpent(BaseEvent, kw_only=True, tag="fatigue_spend"):
    actor: str
    trait: str | None = None
    points: int | None = None
    reason: Literal["effort", "unpaid_damage", "tax"] | None = None


class Landed(BaseEvent, kw_only=True):
    """`out` is everyone whom this put out; those who gave up are in `yielded` too."""

    landed: tuple[Landing, ...]
    out: tuple[str, ...]
    yielded: tuple[str, ...] = ()


class Effect(Landed, kw_only=True, tag="effect"):
    """The end of an exchange. `deferred` lands when the round ends; `paused` ends a step that is full."""

    actor: str
    target: str
    margin: int
    winner: str | None
    damage_roll: Roll | None = None
    parts: dict[str, int] | None = None
    deferred: tuple[Impact, ...] = ()
    paused: bool = False


class RoundEnded(Landed, kw_only=True, tag="round_ended"):
    """Deferred effects land. Unless this round was the `last`, the next begins, with these `turns`."""

    last: bool = False
    turns: tuple[str, ...] | None = None


class Passed(BaseEvent, kw_only=True, tag="pass"):
    actor: str


class Yielded(BaseEvent, kw_only=True, tag="yield"):
    actor: str


class Petitioned(BaseEvent, kw_only=True, tag="petition"):
    actor: str
    skill: str | None = None
    argument: str | None = None


class Ruled(BaseEvent, kw_only=True, tag="ruling"):
    actor: str
    skill: str | None = None
    granted: bool
    reason: str | None = None


class Adjusted(BaseEvent, kw_only=True, tag="adjust"):
    """`lost` and `healed` are points really changed, by trait. `out` is set when that changed.

    `healed_fatigue` is the part of `healed` that was fatigue. Left out, damage was healed first.
    """

    actor: str
    lost: dict[str, int] | None = None
    healed: dict[str, int] | None = None
    healed_fatigue: dict[str, int] | None = None
    hindrance: int | None = None
    modifier: int | None = None
    control: Control | None = None
    hidden: bool | None = None
    out: bool | None = None
    reason: str | None = None


class Joined(BaseEvent, kw_only=True, tag="join"):
    side: str
    contestants: tuple[ResolvedContestant, ...]
    out: tuple[str, ...] = ()
    traits: dict[str, dict[str, int]] = {}


class Noted(BaseEvent, kw_only=True, tag="note"):
    note: str


class Undone(BaseEvent, kw_only=True, tag="undo"):
    """Play is back where it stood at version `to`, which `restored` spells out."""

    to: int
    restored: Position | None = None


class Forked(BaseEvent, kw_only=True, tag="forked"):
    """All before this was inherited from `origin`. From here on the dice come from a new secret."""

    origin: str
    commitment: str


class ContestEnded(BaseEvent, kw_only=True, tag="contest_ended"):
    outcome: Outcome
    secret: str | None = None


Event = (
    ContestStarted | InitiativeRolled | Acted | Reacted | Pushed | FatigueSpent | Effect | RoundEnded
    | Passed | Yielded | Petitioned | Ruled | Adjusted | Joined | Noted | Undone | Forked | ContestEnded
)  # fmt: skip
