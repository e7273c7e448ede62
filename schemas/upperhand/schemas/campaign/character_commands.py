"""What may be asked of a stored character."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import force_setattr

from upperhand.schemas import limits
from upperhand.schemas.base import Name, Points, Prose, Request
from upperhand.schemas.campaign.checks import Attempt
from upperhand.schemas.setup.sheets import (
    Abilities,
    Actions,
    Aid,
    Attack,
    FewPools,
    FewTraits,
    Pool,
    PowerTerms,
    Sheet,
)
from upperhand.schemas.setup.worlds import World

Count = Annotated[int, Meta(ge=1, le=limits.POINTS)]
PointsByName = Annotated[dict[Name, Annotated[int, Meta(ge=1, le=2 * limits.POINTS)]], FewTraits]
Attacks = Annotated[tuple[Attack, ...], Meta(max_length=limits.ATTACKS_PER_SHEET)]
Aids = Annotated[tuple[Aid, ...], Meta(max_length=limits.AIDS_PER_SHEET)]
Version = Annotated[int, Meta(ge=0, le=2**53 - 1)]


class BaseCharacterCommand(Request, kw_only=True, tag_field="type"):
    expected_version: Version | None = None
    reason: Prose | None = None


class Hurt(BaseCharacterCommand, kw_only=True, tag="hurt"):
    """Take points off traits or wound tracks. `damage` overflows as in a contest; `fatigue` leaves 1.

    In `d20` the traits are `hp` and `maximum`, and `kill` leaves them dead.
    """

    damage: PointsByName = {}
    fatigue: PointsByName = {}
    kill: bool = False


class Heal(BaseCharacterCommand, kw_only=True, tag="heal"):
    """Give back `points` by trait and daily `uses` by power or move, or `all` of both.

    In `d20` the dead are healed only with `revive`.
    """

    points: PointsByName = {}
    uses: PointsByName = {}
    all: bool = False
    revive: bool = False


class Rest(BaseCharacterCommand, kw_only=True, tag="rest"):
    """Heal for `days`, by default 1, and restore daily uses; or get back a `percent` of full health alone.

    In `d20` its `length` is `short` or `long`. A short one may say how many `hit_dice` are spent, and the
    table's `roll`, which is the sum of their faces.
    """

    days: Count | None = None
    percent: Annotated[int, Meta(ge=1, le=100)] | None = None
    length: Literal["short", "long"] | None = None
    hit_dice: Points | None = None
    roll: Annotated[int, Meta(ge=1, le=100 * limits.POINTS)] | None = None

    def __post_init__(self) -> None:
        if self.days is None and self.percent is None and self.length is None:
            force_setattr(self, "days", 1)


class UsePower(BaseCharacterCommand, kw_only=True, tag="use"):
    """Spend one of a power's daily uses, and pay its tax, with no draw."""

    power: Name


class MakeCheck(Attempt, kw_only=True, tag_field="type", tag="check"):
    """Make a check as the character now stands, and pay for it.

    Without `new_trait`, a skill that neither the sheet nor the world has is refused, as it may be a slip.
    """

    expected_version: Version | None = None
    reason: Prose | None = None
    new_trait: bool = True


class Growth(BaseCharacterCommand, kw_only=True):
    """`power` makes a trait that is new to the sheet a power, on these terms.

    Without `new_trait`, a trait that neither the sheet nor the world has is refused, as it may be a slip.
    """

    trait: Name
    points: Count = 1
    power: PowerTerms | None = None
    new_trait: bool = True


class PetitionGrowth(Growth, kw_only=True, tag="petition"):
    """Ask to raise a trait."""

    argument: Prose | None = None


class RuleOnGrowth(BaseCharacterCommand, kw_only=True, tag="ruling"):
    """Grant or deny a petition. `trait` says which, when there are several."""

    granted: bool
    trait: Name | None = None


class Award(Growth, kw_only=True, tag="award"):
    """Raise a trait with no petition."""


class Visit(BaseCharacterCommand, kw_only=True, tag="visit"):
    """Move to another world, inline or stored. `{}` is the world of the plain rules."""

    world: World | Name


class Amend(BaseCharacterCommand, kw_only=True, tag="amend"):
    """Change what is given, and nothing else. An empty `defense` clears it.

    `set_attacks` and `set_aids` add moves or replace those of the same name, and `remove` drops those named.
    `attacks`, `aids`, `abilities` and `pools` replace all of those that this world can use. In `d20` a hero
    reaches a `level`, and `sheet` replaces their whole sheet.

    A move or a pool under a new name keeps what was spent of it, if it is otherwise the same, or has the old
    one's place and limit. A move that this world cannot use may be listed as it is stored, to give its place.
    """

    name: Name | None = None
    defense: Annotated[str, Meta(max_length=limits.NAME_CHARS)] | None = None
    armor: Points | None = None
    attacks: Attacks | None = None
    actions: Actions | None = None
    aids: Aids | None = None
    abilities: Abilities | None = None
    pools: Annotated[dict[Name, Points | Pool], FewPools] | None = None
    set_attacks: Attacks = ()
    set_aids: Aids = ()
    remove: Annotated[
        tuple[Name, ...], Meta(max_length=limits.ATTACKS_PER_SHEET + limits.AIDS_PER_SHEET)
    ] = ()
    level: Annotated[int, Meta(ge=1, le=20)] | None = None
    ac: Annotated[int, Meta(ge=0, le=100)] | None = None
    max_hp: Count | None = None
    sheet: Sheet | None = None


class TakeBack(BaseCharacterCommand, kw_only=True, tag="undo"):
    """Take back the last command that still stands, or a carrying back."""


CharacterCommand = (
    Hurt
    | Heal
    | Rest
    | UsePower
    | MakeCheck
    | PetitionGrowth
    | RuleOnGrowth
    | Award
    | Visit
    | Amend
    | TakeBack
)


class CarryBack(Request, kw_only=True):
    """`contestants` are those to carry back; by default every stored character who entered once."""

    contestants: Annotated[tuple[Name, ...], Meta(min_length=1, max_length=limits.CONTESTANTS)] | None = None
