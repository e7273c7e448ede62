"""Where a contest stands: everything that play changes, and all it needs to go on from any event."""

from typing import Literal

from upperhand.schemas.base import Record
from upperhand.schemas.setups import Control, ResolvedContestant, ResolvedSetup

Phase = Literal["initiative", "action", "reaction", "push", "effect", "closing", "ended"]
Reason = Literal["last_standing", "rounds", "lead", "round_limit", "ended_by_gm"]


class Outcome(Record):
    """`margin` is the winner's lead in advantage, when that decided it."""

    winner: str | None
    reason: Reason
    margin: int | None


class ContestantPosition(Record, kw_only=True):
    """A contestant as they now stand.

    `traits` holds attributes and skills in `dice`, and the room left on each wound track in `cards`.
    """

    traits: dict[str, int]
    control: Control
    hidden: bool = False
    modifier: int = 0
    substitute: str | None = None
    out: Literal["down", "yielded"] | None = None
    hindrance: int = 0
    damage: dict[str, int] = {}
    fatigue: dict[str, int] = {}
    attacks_rolled: dict[str, int] = {}
    powers_drawn: dict[str, int] = {}
    powers_ready_in_round: dict[str, int] = {}


class Strike(Record, kw_only=True):
    """What a roll will do if it wins. `faces` are the table's damage roll, given in advance."""

    kind: Literal["attack", "unpaid", "reputation", "hindrance"]
    harms: str
    points: int
    name: str | None = None
    dice: str | None = None
    faces: tuple[int, ...] | None = None
    manual: bool = False
    against: str | None = None


class ExchangeRoll(Record, kw_only=True):
    """One contestant's part in the open exchange. `score` includes all `effort`, a push too."""

    seat: int
    score: int
    botch: bool = False
    effort: int = 0
    effort_from: str | None = None
    power: str | None = None
    strike: Strike | None = None


class Exchange(Record, kw_only=True):
    """`spends` fatigue events are already logged; `unspent` is both fighters before the first of them."""

    action: ExchangeRoll
    target: int
    reaction: ExchangeRoll | None = None
    clash: bool = False
    margin: int = 0
    spends: int = 0
    unspent: tuple[ContestantPosition, ContestantPosition] | None = None


class Impact(Record, kw_only=True):
    """Damage, a hindrance or advantage on its way to `to`: a contestant's id, or a side's name."""

    kind: Literal["damage", "backfire", "hindrance", "advantage"]
    by: str
    to: str
    points: int | None = None
    trait: str | None = None


class OpenPetition(Record, kw_only=True):
    actor: str
    skill: str
    argument: str | None = None


class Position(Record, kw_only=True):
    """A contestant's seat is their index in `fighters`. `undo_to` is the version that an undo restores."""

    round: int
    phase: Phase
    fighters: tuple[ContestantPosition, ...]
    advantage: tuple[int, ...]
    turns: tuple[int, ...] = ()
    exchange: Exchange | None = None
    deferred: tuple[Impact, ...] = ()
    petitions: tuple[OpenPetition, ...] = ()
    outcome: Outcome | None = None
    paused: bool = False
    undo_to: int = 0


class Contest(Position, kw_only=True):
    """The fold of a contest's events. `sheets` and `side_of` go by seat, reinforcements included.

    `withdrawn` holds those who were hidden when an undo took back their joining, with that undo's `seq`.
    """

    version: int
    setup: ResolvedSetup
    commitment: str
    sheets: tuple[ResolvedContestant, ...]
    side_of: tuple[int, ...]
    seats: dict[str, int]
    withdrawn: dict[str, int] = {}
