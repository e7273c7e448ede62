"""What may be asked of a stored character."""

from typing import Annotated

from msgspec import Meta

from upperhand.schemas import limits
from upperhand.schemas.base import Name, Points, Prose, Request
from upperhand.schemas.checks import Attempt
from upperhand.schemas.sheets import Attack, FewTraits, PowerTerms
from upperhand.schemas.worlds import World

Count = Annotated[int, Meta(ge=1, le=limits.POINTS)]
PointsByName = Annotated[dict[Name, Annotated[int, Meta(ge=1, le=2 * limits.POINTS)]], FewTraits]
Version = Annotated[int, Meta(ge=0, le=2**53 - 1)]


class BaseCharacterCommand(Request, kw_only=True, tag_field="type"):
    expected_version: Version | None = None
    reason: Prose | None = None


class Hurt(BaseCharacterCommand, kw_only=True, tag="hurt"):
    """Take points off traits or wound tracks. `damage` overflows as in a contest; `fatigue` leaves 1."""

    damage: PointsByName = {}
    fatigue: PointsByName = {}


class Heal(BaseCharacterCommand, kw_only=True, tag="heal"):
    """Give back `points` by trait and daily `uses` by power, or `all` of both."""

    points: PointsByName = {}
    uses: PointsByName = {}
    all: bool = False


class Rest(BaseCharacterCommand, kw_only=True, tag="rest"):
    """Heal by the rule, and restore daily uses."""

    days: Count = 1


class UsePower(BaseCharacterCommand, kw_only=True, tag="use"):
    """Spend one of a power's daily uses, and pay its tax, with no draw."""

    power: Name


class MakeCheck(Attempt, kw_only=True, tag_field="type", tag="check"):
    """Make a check as the character now stands, and pay for it."""

    expected_version: Version | None = None
    reason: Prose | None = None


class Growth(BaseCharacterCommand, kw_only=True):
    """`power` makes a trait that is new to the sheet a power, on these terms."""

    trait: Name
    points: Count = 1
    power: PowerTerms | None = None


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
    """Replace the name, the defence or the gear."""

    name: Name | None = None
    defense: Name | None = None
    armor: Points | None = None
    attacks: Annotated[tuple[Attack, ...], Meta(max_length=limits.ATTACKS_PER_SHEET)] | None = None


CharacterCommand = (
    Hurt | Heal | Rest | UsePower | MakeCheck | PetitionGrowth | RuleOnGrowth | Award | Visit | Amend
)


class CarryBack(Request, kw_only=True):
    """`contestants` are those to carry back; by default every stored character who entered once."""

    contestants: Annotated[tuple[Name, ...], Meta(min_length=1, max_length=limits.CONTESTANTS)] | None = None
