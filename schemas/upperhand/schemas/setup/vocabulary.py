"""What abilities may say in a ruleset, for whoever builds a form."""

from typing import Literal

from upperhand.schemas.base import Record, Request, Ruleset
from upperhand.schemas.setup.abilities import Word
from upperhand.schemas.setup.setups import Rank
from upperhand.schemas.setup.sheets import Ability

Bearing = Literal["played", "idle", "unplayed"]


class VocabularyQuery(Request, kw_only=True):
    ruleset: Ruleset = "dice"


class KnownTrait(Record, kw_only=True):
    """Its name may stand in a list of abilities for these. `text` says what they do."""

    name: str
    abilities: tuple[Ability, ...]
    text: str


class KnownClass(Record, kw_only=True):
    """Its name may be a sheet's `class`, with a `level` from 1 to 20."""

    name: str
    subclass: str
    hit_die: int
    rank: Rank


class KnownSpell(Record, kw_only=True):
    """Its name may be among a sheet's `spells`. One that is `idle` bears on no fight.

    One that is `played` has its `level`, and a `ruling` if it is not played as printed.
    """

    name: str
    bearing: Bearing
    level: int | None = None
    ruling: str | None = None


class Vocabulary(Record, kw_only=True):
    """Only `d20` has `classes` and `spells`."""

    triggers: tuple[Word, ...]
    tests: tuple[Word, ...]
    effects: tuple[Word, ...]
    traits: tuple[KnownTrait, ...]
    classes: tuple[KnownClass, ...] = ()
    spells: tuple[KnownSpell, ...] = ()
