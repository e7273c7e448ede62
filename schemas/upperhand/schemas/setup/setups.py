"""A set-up: who meets whom, and under which rules."""

from typing import Annotated, Literal

from msgspec import Meta

from upperhand.schemas import limits
from upperhand.schemas.base import Bonus, DiceText, Metadata, Name, Points, Request, Ruleset, Seed
from upperhand.schemas.setup.abilities import Percent
from upperhand.schemas.setup.sheets import Condition, FewTraits, Sheet
from upperhand.schemas.setup.terms import Effort, HouseTerms, Lead, Order, Skills, Stakes, Teamwork, Terms
from upperhand.schemas.setup.worlds import World

Control = Literal["manual", "auto"]
Aim = Literal["weakest", "strongest", "random"]
Rank = Literal["front", "back"]
Round = Annotated[int, Meta(ge=1, le=limits.ROUNDS)]
Heads = Annotated[int, Meta(ge=1, le=limits.CONTESTANTS)]
TurnSeconds = Annotated[int, Meta(ge=0, le=limits.TURN_SECONDS)]
HeadStart = Annotated[int, Meta(ge=0, le=limits.POINTS * limits.ROUNDS)]
Conditions = Annotated[tuple[Condition, ...], Meta(max_length=limits.CONDITIONS_AT_ONCE)]


class When(Request, kw_only=True):
    """Tests that must all hold.

    Those named `at_most` or `at_least` of one contestant are percentages left.
    """

    from_round: Round | None = None
    to_round: Round | None = None
    self_at_most: Percent | None = None
    foes_at_least: Heads | None = None
    allies_at_most: Heads | None = None
    out: Name | None = None
    target_is: Name | None = None
    target_has: Name | None = None
    target_lacks: Name | None = None
    target_at_most: Percent | None = None
    target_at_least: Percent | None = None


class PlanLine(Request, kw_only=True):
    """`use` a move, or `flee`.

    `target` is by default the tactics' for an attack, and `weakest` for an aid.
    """

    use: Name | None = None
    flee: bool = False
    target: Aim | None = None
    when: When = When()


class Tactics(Request, kw_only=True):
    """How a contestant plays when nobody plays them.

    Of the `attacks` that no plan names, they use the `best` against their target, or the first `listed`.
    In `d20` they hold `thrift` percent of their slots and uses back, unless the fight goes badly.
    """

    target: Aim | None = None
    die: DiceText | None = None
    effort: Points | None = None
    reserve: Points | None = None
    improvise: Points | None = None
    yield_at: Annotated[int, Meta(ge=0, le=2 * limits.POINTS)] = 0
    plan: Annotated[tuple[PlanLine, ...], Meta(max_length=limits.PLAN_LINES)] = ()
    effort_from: Annotated[tuple[Name, ...], Meta(max_length=limits.EFFORT_PAYERS)] = ()
    thrift: Percent | None = None
    attacks: Literal["best", "listed"] | None = None


class Contestant(Sheet, kw_only=True):
    """A sheet, or the id of a stored `character`, and how it takes part.

    With the id of a stored `roster`, it is the row of that `name`, and what else it gives replaces the row's.
    `unhurt` gives the full value of traits that enter lowered. With `reacts: "auto"` tactics defend for them.
    They bring their `chips` to a contest that is played for those. Players do not know that an `unseen`
    one is there. `meta` is a tabletop's own.
    Copies with `group_initiative` share a roll.
    """

    character: Name | None = None
    roster: Name | None = None
    id: Name | None = None
    count: Annotated[int, Meta(ge=1, le=limits.CONTESTANTS)] = 1
    control: Control = "manual"
    substitute: Name | None = None
    modifier: Bonus = 0
    hidden: bool = False
    tactics: Tactics = Tactics()
    group_initiative: bool = False
    surprised: bool = False
    arrives: Annotated[int, Meta(ge=2, le=limits.ROUNDS)] | None = None
    rank: Rank | None = None
    conditions: Conditions = ()
    unhurt: Annotated[dict[Name, Bonus], FewTraits] = {}
    reacts: Control = "manual"
    chips: Annotated[int, Meta(ge=1, le=limits.CHIPS)] | None = None
    unseen: bool = False
    meta: Metadata = {}


class Side(Request, kw_only=True):
    """It starts with `head_start` advantage, and wins at its own `lead` in place of the contest's.

    Its `goal` says in results what it does by winning, such as "escape".
    """

    name: Name | None = None
    contestants: Annotated[tuple[Contestant, ...], Meta(min_length=1, max_length=limits.CONTESTANTS)]
    surprised: bool = False
    head_start: HeadStart = 0
    lead: Lead | None = None
    goal: Name | None = None


class Setup(Terms, kw_only=True):
    """Only `sides` is required. `world` is inline, or the id of a stored one.

    After `turn_seconds`, tactics move for whoever is awaited. `meta` is a tabletop's own.
    """

    name: Name | None = None
    ruleset: Ruleset | None = None
    seed: Seed | None = None
    rules_version: Annotated[int, Meta(ge=1, le=2**31)] = 1
    world: World | Name | None = None
    sides: Annotated[tuple[Side, ...], Meta(max_length=limits.CONTESTANTS)]
    turn_seconds: TurnSeconds = 0
    meta: Metadata = {}


class ResolvedContestant(Contestant, kw_only=True):
    """One copy of a contestant, with an id, every attribute, and each name in its one spelling.

    Someone whom the GM has renamed `entered_as` another.
    """

    id: Name
    name: Name
    rank: Rank = "front"
    entered_as: Name | None = None


class ResolvedSide(Request, kw_only=True):
    name: Name
    contestants: tuple[ResolvedContestant, ...]
    head_start: HeadStart = 0
    lead: Lead | None = None
    goal: Name | None = None


class ResolvedSetup(HouseTerms, kw_only=True):
    """A set-up with every default filled in and its own copy of the world. As JSON it is a set-up too."""

    name: Name | None = None
    ruleset: Ruleset
    stakes: Stakes
    order: Order
    effort: Effort
    skill: Name | Skills
    harms: Name
    max_rounds: int
    lead: int | None = None
    teamwork: Teamwork | None = None
    advantage_name: Name | None = None
    die: str | None = None
    damage_cap: Literal["none", "margin"] | None = None
    max_improvise: int | None = None
    seed: Seed | None = None
    rules_version: int = 1
    world: World
    sides: tuple[ResolvedSide, ...]
    turn_seconds: int = 0
    meta: Metadata = {}

    @property
    def skills(self) -> tuple[str, ...]:
        return (self.skill,) if isinstance(self.skill, str) else self.skill

    def skill_in(self, round_: int) -> str:
        return self.skill if isinstance(self.skill, str) else self.skill[(round_ - 1) % len(self.skill)]
