"""A character sheet, in either ruleset."""

from typing import Annotated, Literal

from msgspec import Meta

from upperhand.schemas import limits
from upperhand.schemas.base import Bonus, DiceText, Level, Name, Points, Request

Track = Literal["body", "mind"]
FewTraits = Meta(max_length=limits.TRAITS_PER_SHEET)


class Attack(Request, kw_only=True):
    """A way to harm one trait. With `dice` alone, `damage` is their worth."""

    name: Name = "Attack"
    damage: Points | None = None
    skill: Name | None = None
    against: Name | None = None
    dice: DiceText | None = None
    manual: bool | None = None
    harms: Name | None = None
    uses: Points | None = None
    reputation: bool = False


class PowerTerms(Request, kw_only=True):
    """A power's kind, and the drawbacks that are paid on every draw with it."""

    kind: Name | None = None
    uses: Points | None = None
    tax: Points | None = None
    taxes: Track | None = None
    windup: Annotated[int, Meta(ge=1, le=limits.ROUNDS)] | None = None
    backfire: Points | None = None


class Power(PowerTerms, kw_only=True):
    """A power on a sheet. `spent` is how many of today's `uses` are gone."""

    level: Level
    spent: Points = 0


class Sheet(Request, kw_only=True):
    """`attributes` and `skills` belong to `dice`; `qualities`, `powers` and `wounds` to `cards`."""

    name: Name | None = None
    attributes: Annotated[dict[Name, Points], FewTraits] = {}
    skills: Annotated[dict[Name, Bonus], FewTraits] = {}
    qualities: Annotated[dict[Name, Level], FewTraits] = {}
    powers: Annotated[dict[Name, Level | Power], FewTraits] = {}
    wounds: Annotated[dict[Name, Annotated[int, Meta(ge=0, le=2 * limits.POINTS)]], FewTraits] = {}
    defense: Name | None = None
    armor: Points = 0
    attacks: Annotated[tuple[Attack, ...], Meta(max_length=limits.ATTACKS_PER_SHEET)] = ()
