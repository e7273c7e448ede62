"""What happened to a stored character. Events hold points really changed, so they replay without rules."""

from typing import Literal

from msgspec import Struct

from upperhand.schemas.base import Record, Ruleset
from upperhand.schemas.campaign.checks import CheckResult
from upperhand.schemas.setup.sheets import Abilities, Aid, Attack, Pool, PowerTerms, Sheet
from upperhand.schemas.setup.worlds import Group, World


class WorldCopy(Record, kw_only=True):
    """A character's own copy of a world. `id` and `version` say which stored one it is, if any."""

    world: World
    id: str | None = None
    version: int | None = None


class GrowthPetition(Record, kw_only=True):
    trait: str
    points: int
    power: PowerTerms | None = None
    argument: str | None = None


class Gear(Record, kw_only=True):
    """What an amendment can change."""

    name: str | None = None
    defense: str | None = None
    armor: int | None = None
    actions: int | None = None
    attacks: tuple[Attack, ...] | None = None
    aids: tuple[Aid, ...] | None = None
    abilities: Abilities | None = None
    pools: dict[str, int | Pool] | None = None
    sheet: Sheet | None = None


class CharacterPosition(Record, kw_only=True):
    """`unhurt` holds every trait from every world, and `groups` every group of attributes ever met.

    `spent` is today's uses by power, `moves_spent` by move, and `pools_spent` the points gone from each pool.
    An undo restores version `undo_to`.
    In `d20`, `spent` has pools, uses and hit dice, and a hero's next level is built from what was `written`.
    """

    name: str
    ruleset: Ruleset
    world: WorldCopy
    unhurt: Sheet
    groups: tuple[Group, ...] = ()
    damage: dict[str, int] = {}
    fatigue: dict[str, int] = {}
    spent: dict[str, int] = {}
    moves_spent: dict[str, int] = {}
    pools_spent: dict[str, int] = {}
    petitions: tuple[GrowthPetition, ...] = ()
    undo_to: int = 0
    dead: bool = False
    written: Sheet | None = None


class BaseCharacterEvent(Struct, kw_only=True, omit_defaults=True, tag_field="type"):
    """`text` is made when the event is read, and is not stored."""

    seq: int
    time: str | None = None
    by: str | None = None
    reason: str | None = None
    text: str | None = None


class HealthChanged(BaseCharacterEvent, kw_only=True):
    """Each number is added to the character's own, by trait, power, move or pool. Healing is negative.

    In `d20`, `dead` says that they die, or live again.
    """

    damage: dict[str, int] = {}
    fatigue: dict[str, int] = {}
    spent: dict[str, int] = {}
    moves_spent: dict[str, int] = {}
    pools_spent: dict[str, int] = {}
    dead: bool | None = None


class CharacterCreated(HealthChanged, kw_only=True, tag="created"):
    """`sheet` is the unhurt one, and `cost` its price in points."""

    ruleset: Ruleset
    sheet: Sheet
    world: WorldCopy
    groups: tuple[Group, ...] = ()
    cost: int
    written: Sheet | None = None


class CharacterHurt(HealthChanged, kw_only=True, tag="hurt"):
    pass


class CharacterHealed(HealthChanged, kw_only=True, tag="healed"):
    pass


class CharacterRested(HealthChanged, kw_only=True, tag="rested"):
    """A rest of a `percent` or a `length` has 0 `days`."""

    days: int
    percent: int | None = None
    length: Literal["short", "long"] | None = None


class PowerUsed(HealthChanged, kw_only=True, tag="power_used"):
    power: str


class CheckMade(HealthChanged, kw_only=True, tag="checked"):
    check: CheckResult


class ContestCarriedBack(HealthChanged, kw_only=True, tag="carried_back"):
    """`gained` and `groups` are attributes that the character first met in this contest."""

    contest: str
    contest_name: str | None = None
    gained: dict[str, int] = {}
    groups: tuple[Group, ...] = ()


class WorldEntered(BaseCharacterEvent, kw_only=True, tag="entered_world"):
    """A visit, or with `edited` a newer version of the same world. `gained` attributes are new here."""

    world: WorldCopy
    edited: bool = False
    gained: dict[str, int] = {}
    groups: tuple[Group, ...] = ()


class GrowthPetitioned(BaseCharacterEvent, kw_only=True, tag="petition"):
    petition: GrowthPetition


class GrowthRuled(BaseCharacterEvent, kw_only=True, tag="ruling"):
    """A `grew` event follows one that is granted."""

    trait: str
    granted: bool


class CharacterGrew(BaseCharacterEvent, kw_only=True, tag="grew"):
    """The unhurt value rose by `points`, `to` this. `power` holds the terms of a new power."""

    kind: Literal["attribute", "skill", "quality", "power"]
    trait: str
    points: int
    to: int
    power: PowerTerms | None = None


class CharacterAmended(BaseCharacterEvent, kw_only=True, tag="amended"):
    """This replaces what `was`. An empty `defense` is none. What is spent is added to the character's.

    In `d20` it holds the whole new `sheet`.
    """

    name: str | None = None
    defense: str | None = None
    armor: int | None = None
    attacks: tuple[Attack, ...] | None = None
    actions: int | None = None
    aids: tuple[Aid, ...] | None = None
    abilities: Abilities | None = None
    pools: dict[str, int | Pool] | None = None
    sheet: Sheet | None = None
    written: Sheet | None = None
    was: Gear | None = None
    spent: dict[str, int] = {}
    moves_spent: dict[str, int] = {}
    pools_spent: dict[str, int] = {}


class CharacterUndone(BaseCharacterEvent, kw_only=True, tag="undo"):
    """The character is back as they stood at version `to`, which `restored` spells out."""

    to: int
    restored: CharacterPosition


CharacterEvent = (
    CharacterCreated | CharacterHurt | CharacterHealed | CharacterRested | PowerUsed | CheckMade
    | ContestCarriedBack | WorldEntered | GrowthPetitioned | GrowthRuled | CharacterGrew | CharacterAmended
    | CharacterUndone
)  # fmt: skip
