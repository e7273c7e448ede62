"""An ability as a sentence, made of what the vocabulary says for each word; and that vocabulary."""

from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from upperhand.formats.telling.wording import joined
from upperhand.rules.abilities.checking import known_traits, words_in
from upperhand.rules.abilities.vocabulary import EFFECTS, TESTS, TRIGGERS, outside_d20
from upperhand.rules.d20.sheets.heroes import known_classes
from upperhand.rules.d20.sheets.spells import known_spells
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.sheets import resolve_sheet
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.abilities import Tests, Word
from upperhand.schemas.setup.sheets import Ability, Sheet
from upperhand.schemas.setup.vocabulary import KnownTrait, Vocabulary
from upperhand.schemas.setup.worlds import World

ENDS = {
    "own_turn_start": "until their turn starts",
    "own_turn_end": "until their turn ends",
    "source_turn_start": "until the giver's turn starts",
    "source_turn_end": "until the giver's turn ends",
}


def vocabulary_of(world: World) -> Vocabulary:
    """The words that a resolved world's ruleset plays, and the known traits that use no others."""
    tables = [TRIGGERS, TESTS, EFFECTS]
    if not rules_of(world).has_stat_blocks:
        tables = [outside_d20(table, are_effects=table is EFFECTS) for table in tables]
    triggers, tests, effects = (tuple(table.values()) for table in tables)
    traits = []
    for name, rows in known_traits().items():
        with suppress(Invalid):
            if not rules_of(world).has_stat_blocks:
                resolve_sheet(Sheet(abilities=rows), world, "")
            traits.append(KnownTrait(name=name, abilities=rows, text=" ".join(map(sentence_of, rows))))
    words = Vocabulary(triggers=triggers, tests=tests, effects=effects, traits=tuple(traits))
    if rules_of(world).has_stat_blocks:
        return replace(words, classes=known_classes(), spells=known_spells())
    return words


def tests_in_words(tests: Tests) -> str:
    said = [_said(TESTS[name], value) for name, _, value in words_in(tests) if name != "dc"]
    # A DC ends the clause of its save, which comes last.
    return (joined(said) if said else "") + (f" {_said(TESTS['dc'], tests.dc)}" if tests.dc else "")


def sentence_of(ability: Ability) -> str:
    tests = tests_in_words(ability.if_)
    effects = [_said(EFFECTS[name], value) for name, _, value in words_in(ability.do)]
    costs = [
        ability.spend and f"1 {ability.spend}",
        ability.slot and f"a slot of level {ability.slot}",
        ability.reaction and "their reaction",
        ability.bonus and "their bonus action",
    ]
    paid = joined([each for each in costs if each])
    clauses = [TRIGGERS[ability.on].says, tests and f"if {tests}", *effects, paid and f"for {paid}"]
    return ", ".join(each for each in (*clauses, ability.once and "once in a turn") if each) + "."


def _said(word: Word, value: Any) -> str:
    if word.takes == "condition":
        value = f"{value.name} {ENDS[value.ends]}" if value.ends else value.name
    elif word.takes == "pools":
        value = joined([f"{points} {pool}" for pool, points in value.items()])
    elif isinstance(value, tuple):
        value = (" and " if word.name in ("with", "end", "bars") else " or ").join(value)
    return word.says.format(value)
