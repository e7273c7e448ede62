"""A check: one roll against the world."""

from typing import Literal

from upperhand.schemas.base import Bonus, DiceText, Name, Points, Record, Request, Ruleset, Seed
from upperhand.schemas.commands import Edge, TableRoll
from upperhand.schemas.setup.sheets import Sheet
from upperhand.schemas.setup.stat_blocks import Dc
from upperhand.schemas.setup.worlds import World


class Attempt(Request, kw_only=True):
    """What is tried. `difficulty` and `modifier` are two names for one number; positive is easier.

    `effort` is declared before the roll. `push` spends just enough after it, up to so many points.
    With `reputation` the skill's bonus is rolled on MI.
    `attribute` takes the place of the skill's own. In `d20` the `skill` is a score, a skill or a
    save, rolled with the `modifier` and any `edge` against a `dc`.
    """

    skill: Name
    attribute: Name | None = None
    difficulty: Bonus | None = None
    modifier: Bonus | None = None
    effort: Points | None = None
    push: Points | None = None
    effort_from: Name | None = None
    die: DiceText | None = None
    roll: TableRoll | None = None
    seed: Seed | None = None
    reputation: bool = False
    dc: Dc | None = None
    edge: Edge | None = None


class CheckRequest(Attempt, kw_only=True):
    """`world` is inline, or the id of a stored one."""

    ruleset: Ruleset | None = None
    world: World | Name | None = None
    character: Sheet = Sheet()


class Capacity(Record):
    """What a character manages with no check."""

    lift_kg: int
    carry_kg: int
    throw_m: int


class CheckResult(Record, kw_only=True):
    """In `dice` the `roll` must be below `target`; in `cards`, `target` is the highest card that succeeds.
    In `d20` the `roll` has the `parts` added, and must reach `target`.

    `chance` is that before the roll, a push included, and `exact_chance` the same as a fraction.
    `fatigue`, `damage` and `spent` are what the check costs, by trait or power.
    """

    skill: str
    attribute: str | None = None
    target: int
    parts: dict[str, int]
    roll: int | Literal["face"]
    source: Literal["table", "server"]
    dice: str | None = None
    faces: tuple[int, ...] | None = None
    success: bool
    margin: int
    chance: float
    exact_chance: str
    effort: int
    botch: bool
    catastrophe: bool
    fatigue: dict[str, int] = {}
    damage: dict[str, int] = {}
    spent: dict[str, int] = {}
    capacity: Capacity | None = None
    warnings: tuple[str, ...] = ()
