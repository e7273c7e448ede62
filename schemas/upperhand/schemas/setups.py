"""A set-up: who meets whom, and under which rules."""

from typing import Annotated, Literal

from msgspec import Meta

from upperhand.schemas import limits
from upperhand.schemas.base import Bonus, DiceText, Name, Points, Request, Ruleset, Seed
from upperhand.schemas.sheets import Sheet
from upperhand.schemas.worlds import World

Stakes = Literal["advantage", "damage"]
Order = Literal["initiative", "winner", "simultaneous", "opposed"]
Effort = Literal["before", "after", "off"]
Control = Literal["manual", "auto"]
Aim = Literal["weakest", "strongest", "random"]


class Tactics(Request, kw_only=True):
    """How a contestant plays when nobody plays them."""

    target: Aim | None = None
    die: DiceText | None = None
    effort: Points | None = None
    reserve: Points | None = None
    improvise: Points | None = None
    yield_at: Annotated[int, Meta(ge=0, le=2 * limits.POINTS)] = 0


class Contestant(Sheet, kw_only=True):
    """A sheet, or the id of a stored `character`, and how it takes part."""

    character: Name | None = None
    id: Name | None = None
    count: Annotated[int, Meta(ge=1, le=limits.CONTESTANTS)] = 1
    control: Control = "manual"
    substitute: Name | None = None
    modifier: Bonus = 0
    hidden: bool = False
    tactics: Tactics = Tactics()


class Side(Request, kw_only=True):
    name: Name | None = None
    contestants: Annotated[tuple[Contestant, ...], Meta(min_length=1, max_length=limits.CONTESTANTS)]


class Setup(Request, kw_only=True):
    """Only `sides` is required. `world` is inline, or the id of a stored one."""

    name: Name | None = None
    ruleset: Ruleset | None = None
    stakes: Stakes | None = None
    order: Order | None = None
    effort: Effort | None = None
    skill: Name | None = None
    harms: Name | None = None
    max_rounds: Annotated[int, Meta(ge=1, le=limits.ROUNDS)] | None = None
    lead: Annotated[int, Meta(ge=1, le=limits.POINTS * limits.ROUNDS)] | None = None
    die: DiceText | None = None
    damage_cap: Literal["none", "margin"] | None = None
    max_improvise: Points | None = None
    seed: Seed | None = None
    rules_version: Annotated[int, Meta(ge=1, le=2**31)] = 1
    world: World | Name | None = None
    sides: Annotated[tuple[Side, ...], Meta(max_length=limits.CONTESTANTS)]


class ResolvedContestant(Contestant, kw_only=True):
    """One copy of a contestant, with an id, every attribute, and each name in its one spelling."""

    id: Name
    name: Name


class ResolvedSide(Request, kw_only=True):
    name: Name
    contestants: tuple[ResolvedContestant, ...]


class ResolvedSetup(Request, kw_only=True):
    """A set-up with every default filled in and its own copy of the world. As JSON it is a set-up too."""

    name: Name | None = None
    ruleset: Ruleset
    stakes: Stakes
    order: Order
    effort: Effort
    skill: Name
    harms: Name
    max_rounds: int
    lead: int | None = None
    die: str | None = None
    damage_cap: Literal["none", "margin"] | None = None
    max_improvise: int | None = None
    seed: Seed | None = None
    rules_version: int = 1
    world: World
    sides: tuple[ResolvedSide, ...]
