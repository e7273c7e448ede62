"""A character sheet, in either ruleset."""

from typing import Annotated, Literal

from msgspec import Meta

from upperhand.schemas import limits
from upperhand.schemas.base import Bonus, DiceText, Level, Name, Points, Request

Track = Literal["body", "mind"]
Rounds = Annotated[int, Meta(ge=0, le=limits.ROUNDS)]
Actions = Annotated[int, Meta(ge=1, le=limits.ACTIONS_PER_ROUND)]
FewTraits = Meta(max_length=limits.TRAITS_PER_SHEET)


class Condition(Request, kw_only=True):
    """Something that holds for `rounds` more rounds after the one it lands in; left out, for the contest.

    `damage` and `heals` come at the end of each round.
    """

    name: Name
    rounds: Rounds | None = None
    modifier: Bonus = 0
    armor: Bonus = 0
    damage: Points = 0
    heals: Points = 0
    stuns: bool = False


class Move(Request, kw_only=True):
    """What attacks and aids share. `spent` is how many of the `uses` are gone, and `tax` is fatigue for each.

    After a use it is unusable for the rest of that round and `recharge` more.
    """

    name: Name
    skill: Name | None = None
    dice: DiceText | None = None
    targets: Annotated[int, Meta(ge=1, le=limits.CONTESTANTS)] | Literal["all"] = 1
    uses: Points | None = None
    per: Literal["contest", "day"] = "contest"
    spent: Points = 0
    recharge: Rounds | None = None
    tax: Points | None = None


class Attack(Move, kw_only=True):
    """A way to harm one trait.

    With `dice` alone, `damage` is their worth. With neither, it only `inflicts`.
    """

    name: Name = "Attack"
    damage: Points | None = None
    against: Name | None = None
    manual: bool | None = None
    harms: Name | None = None
    reputation: bool = False
    ranged: bool = False
    inflicts: Condition | None = None


class Aid(Move, kw_only=True):
    """Help for one's own side: it `heals`, then `cures`, then `grants`. With a `skill` it needs a check."""

    name: Name = "Aid"
    to: Literal["any", "self", "others"] = "any"
    difficulty: Bonus = 0
    heals: Points | None = None
    revives: bool = False
    cures: Name | None = None
    grants: Condition | None = None


class PowerTerms(Request, kw_only=True):
    """A power's kind, and the drawbacks that are paid on every draw with it.

    A world's power is a school if it `covers` spells, which are rolled at its level and share its uses.
    """

    kind: Name | None = None
    uses: Points | None = None
    tax: Points | None = None
    taxes: Track | None = None
    windup: Annotated[int, Meta(ge=1, le=limits.ROUNDS)] | None = None
    backfire: Points | None = None
    covers: Annotated[tuple[Name, ...], Meta(max_length=limits.SPELLS_PER_SCHOOL)] | None = None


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
    aids: Annotated[tuple[Aid, ...], Meta(max_length=limits.AIDS_PER_SHEET)] = ()
    actions: Actions = 1
