"""A contest as clients see it."""

from typing import Literal

from upperhand.schemas.base import Record, Ruleset
from upperhand.schemas.commands import Until
from upperhand.schemas.events import Event
from upperhand.schemas.position import Outcome, Phase
from upperhand.schemas.setups import Control, Effort, Order, Stakes


class AttackChoice(Record, kw_only=True):
    """A usable attack. `skill` is the one it rolls; `uses` is how many are left."""

    name: str
    skill: str
    harms: str
    damage: int
    dice: str | None = None
    against: str | None = None
    uses: int | None = None


class Awaiting(Record, kw_only=True):
    """Who must send which command, and the legal choices. A choice that is absent is not on offer.

    `skill`, `attack` and `die` are what is rolled if the command names none. `max_effort` is the most that
    the usual attribute can pay, and `effort_from` the most that each can. A pusher is so far `behind`.
    """

    contestant: str | None
    command: Literal["initiative", "act", "react", "push", "auto", "ruling"]
    alternatives: tuple[Literal["pass", "yield"], ...] | None = None
    targets: tuple[str, ...] | None = None
    attacker: str | None = None
    clash: bool | None = None
    skill: str | None = None
    attack: str | None = None
    attacks: tuple[AttackChoice, ...] | None = None
    max_improvise: int | None = None
    reputation: tuple[str, ...] | None = None
    die: str | None = None
    dice: tuple[str, ...] | None = None
    max_effort: int | None = None
    effort_from: dict[str, int] | None = None
    behind: int | None = None
    rollers: dict[str, str] | None = None
    until: tuple[Until, ...] | None = None
    argument: str | None = None


class SideState(Record):
    name: str
    advantage: int


class ContestantState(Record, kw_only=True):
    """Current values. `damage` and `fatigue` are the points lost here, by trait; `tracks` hold `wounds`."""

    id: str
    name: str
    side: str
    out: bool
    control: Control
    hidden: bool = False
    yielded: bool = False
    character: str | None = None
    attributes: dict[str, int] | None = None
    skills: dict[str, int] | None = None
    qualities: dict[str, int] | None = None
    powers: dict[str, int] | None = None
    wounds: dict[str, int] | None = None
    tracks: dict[str, int] | None = None
    damage: dict[str, int] | None = None
    fatigue: dict[str, int] | None = None
    power_uses: dict[str, int] | None = None
    hindrance: int | None = None
    modifier: int | None = None
    substitute: str | None = None


class State(Record, kw_only=True):
    """`turns` are those still to act this round. `vital` is the trait that the contest is fought over."""

    id: str
    name: str | None
    version: int
    status: Literal["active", "ended"]
    ruleset: Ruleset
    stakes: Stakes
    order: Order
    effort: Effort
    vital: str
    round: int
    phase: Phase
    turns: tuple[str, ...]
    awaiting: tuple[Awaiting, ...]
    sides: tuple[SideState, ...]
    contestants: tuple[ContestantState, ...]
    outcome: Outcome | None


class Step(Record, kw_only=True):
    """The answer to a command: its events, and the state after them."""

    id: str
    version: int
    events: list[Event]
    state: State
    warnings: list[str]
