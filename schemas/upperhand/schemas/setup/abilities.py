"""When an ability fires, what it may test, and how the vocabulary is published."""

from typing import Annotated, Literal

from msgspec import Meta, field

from upperhand.schemas import limits
from upperhand.schemas.base import DiceText, Name, Points, Record, Request

Trigger = Literal[
    "always", "roll", "defend", "save", "deal", "take", "hit", "miss", "attacked", "hurt", "fall", "cast",
    "turn_start", "turn_end", "foe_turn", "round_end",
]  # fmt: skip
Bar = Literal["actions", "reactions", "healing", "spells", "targeting", "source", "multiattack", "bonus"]
LastSave = Literal["passed", "failed", "failed by 5"]
Score = Literal["STR", "DEX", "CON", "INT", "WIS", "CHA"]
Percent = Annotated[int, Meta(ge=0, le=100)]
Names = Name | Annotated[tuple[Name, ...], Meta(max_length=limits.NAMES_PER_TEST)]
Amount = DiceText


class Tests(Request, kw_only=True):
    """All must hold. `GET /v1/abilities` says what each word means, and where it may stand."""

    kind: Names = ()
    with_: Names = field(default=(), name="with")
    without: Names = ()
    natural: Annotated[int, Meta(ge=1, le=20)] | None = None
    ally: Literal["near"] | None = None
    has: Names = ()
    lacks: Names = ()
    other_has: Names = ()
    other_lacks: Names = ()
    self_at_most: Percent | None = None
    other_at_most: Percent | None = None
    other_left_at_most: Points | None = None
    points_at_least: Points | None = None
    points_at_most: Points | None = None
    chance: Percent | None = None
    fails: Score | None = None
    passes: Score | None = None
    dc: Annotated[int, Meta(ge=1, le=100)] | Literal["5 + damage"] | None = None
    last_save: LastSave | None = None


class Word(Record, kw_only=True):
    """One word of the vocabulary. Its sentence is `says`, with the value in place of `{}`.

    `takes` is the kind of value, which picks a form's control. A test or an effect may stand only in
    abilities that are `on` one of these triggers. A word is played in `dice` and `cards` unless it is
    `d20_only`. An effect's `price` is what a step of it costs in an ability that always fires.
    """

    name: str
    says: str
    takes: Literal["nothing", "flag", "number", "percent", "amount", "name", "names", "choice", "choices",
                   "condition", "pools"] = "nothing"  # fmt: skip
    choices: tuple[str, ...] = ()
    on: tuple[Trigger, ...] = ()
    d20_only: bool = False
    price: float = 0
