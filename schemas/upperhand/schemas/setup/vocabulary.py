"""What abilities may say in a ruleset, for whoever builds a form."""

from upperhand.schemas.base import Record, Request, Ruleset
from upperhand.schemas.setup.abilities import Word
from upperhand.schemas.setup.sheets import Ability


class VocabularyQuery(Request, kw_only=True):
    ruleset: Ruleset = "dice"


class KnownTrait(Record, kw_only=True):
    """Its name may stand in a list of abilities for these. `text` says what they do."""

    name: str
    abilities: tuple[Ability, ...]
    text: str


class Vocabulary(Record, kw_only=True):
    triggers: tuple[Word, ...]
    tests: tuple[Word, ...]
    effects: tuple[Word, ...]
    traits: tuple[KnownTrait, ...]
