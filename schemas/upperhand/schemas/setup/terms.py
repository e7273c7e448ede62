"""The terms of a contest. A world, an adventure, a scene and a set-up may each give any of them."""

from typing import Annotated, Literal

from msgspec import Meta

from upperhand.schemas import limits
from upperhand.schemas.base import DiceText, Name, Points, Request

Stakes = Literal["advantage", "damage", "chips"]
Teamwork = Literal["together", "apart"]
Skills = Annotated[tuple[Name, ...], Meta(min_length=1, max_length=limits.SKILLS_IN_TURN)]
Lead = Annotated[int, Meta(ge=1, le=limits.POINTS * limits.ROUNDS)]
Order = Literal["initiative", "winner", "simultaneous", "opposed", "fixed"]
Effort = Literal["before", "after", "off"]


class HouseTerms(Request, kw_only=True):
    """What the original games leave to the GM.

    With `ruling`, players, advice and the coach keep to what the set-up writes, and the GM may send anything.
    New input has that for `reputation`, `effort_from` and `die_choice`. Any other term that is left out is
    the first of its values, or has no bound.
    """

    reputation: Literal["free", "ruling", "off"] | None = None
    effort_from: Literal["any", "endurance", "ruling"] | None = None
    die_choice: Literal["free", "ruling"] | None = None
    max_effort: Points | None = None
    damage_dice: Literal["any", "sheet"] | None = None
    reaction_die: DiceText | None = None
    armor_stops: Literal["all", "half"] | None = None
    hit_points: Literal["mean", "rolled"] | None = None
    beaten_heroes: Literal["die", "live"] | None = None


class Terms(HouseTerms, kw_only=True):
    """How a contest is played. Every part is optional.

    A list as `skill` has one for each round, and then starts again. Under `advantage` stakes a side works
    `together`, unless `teamwork` is `apart`. Results call advantage by its `advantage_name`.
    """

    stakes: Stakes | None = None
    order: Order | None = None
    effort: Effort | None = None
    skill: Name | Skills | None = None
    harms: Name | None = None
    max_rounds: Annotated[int, Meta(ge=1, le=limits.ROUNDS)] | None = None
    lead: Lead | None = None
    teamwork: Teamwork | None = None
    advantage_name: Name | None = None
    die: DiceText | None = None
    damage_cap: Literal["none", "margin"] | None = None
    max_improvise: Points | None = None
