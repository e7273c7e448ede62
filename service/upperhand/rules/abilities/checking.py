"""Checks abilities against the vocabulary, and writes known traits out as rows."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.abilities.vocabulary import EFFECTS, TESTS, TRIGGERS
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.abilities import Tests, Word
from upperhand.schemas.setup.sheets import Abilities, Ability, Condition, Effects

Part = TypeVar("Part", Tests, Effects)
ResolveCondition = Callable[[Condition, str], Condition]


@cache
def known_traits() -> dict[str, tuple[Ability, ...]]:
    written = Path(__file__).with_name("traits.json").read_bytes()
    traits = msgspec.json.decode(written, type=dict[str, tuple[Ability, ...]])
    return {name: tuple(replace(row, name=row.name or name) for row in rows) for name, rows in traits.items()}


def words_in(part: Tests | Effects) -> Iterator[tuple[str, str, Any]]:
    """Each word that is written: its name, its attribute and its value."""
    for attribute, word in zip(part.__struct_fields__, part.__struct_encode_fields__, strict=True):
        value = getattr(part, attribute)
        if value is not None and value is not False and value != () and value != {}:
            yield word, attribute, value


def resolve_abilities(
    written: Abilities, field: str, resolve_condition: ResolveCondition, *, is_d20: bool
) -> tuple[Ability, ...]:
    """Rows alone, in which every list of names is a list."""
    rows: list[Ability] = []
    for index, each in enumerate(written):
        at = f"{field}[{index}]"
        if isinstance(each, str):
            meant = known_traits()[names.choose(each, known_traits(), "a known trait", at)]
        else:
            meant = (each,)
        rows += (_resolve(row, at, resolve_condition, is_d20) for row in meant)
    if len(rows) > limits.ABILITIES_PER_LIST:
        raise Invalid(f"these come to over {limits.ABILITIES_PER_LIST} abilities; use fewer", field=field)
    return tuple(rows)


def _resolve(ability: Ability, field: str, resolve_condition: ResolveCondition, is_d20: bool) -> Ability:
    _check_ruleset(TRIGGERS[ability.on], f"{field}.on", is_d20)
    tests = _checked(ability.if_, TESTS, ability, f"{field}.if", is_d20)
    do = _checked(ability.do, EFFECTS, ability, f"{field}.do", is_d20)
    if not {word for word, _, _ in words_in(do)} - {"to", "kind", "half"}:
        raise Invalid(f"this does nothing; give one of {_fitting(EFFECTS, ability)}", field=f"{field}.do")
    if bool(tests.fails) + bool(tests.passes) != bool(tests.dc):
        raise Invalid("a save needs a dc, and one of fails and passes; give both", field=f"{field}.if")
    if field.count(".do.inflict") + bool(do.inflict) > limits.CONDITION_DEPTH:
        raise Invalid(
            f"conditions give conditions at most {limits.CONDITION_DEPTH} deep; use fewer", field=field
        )
    inflict = do.inflict and resolve_condition(do.inflict, f"{field}.do.inflict")
    return replace(ability, if_=tests, do=replace(do, inflict=inflict))


def _checked(part: Part, words: dict[str, Word], ability: Ability, field: str, is_d20: bool) -> Part:
    lists = {}
    for name, attribute, value in words_in(part):
        _check_ruleset(words[name], f"{field}.{name}", is_d20)
        if ability.on not in words[name].on:
            raise Invalid(
                f"{name} has no meaning on {ability.on}; use it on {', '.join(words[name].on)}",
                field=f"{field}.{name}",
            )
        if words[name].takes in ("names", "choices") and isinstance(value, str):
            lists[attribute] = (value,)
    return replace(part, **lists)


def _check_ruleset(word: Word, field: str, is_d20: bool) -> None:
    if word.d20_only and not is_d20:
        raise Invalid(
            f"{word.name} belongs to the d20 ruleset; remove it, or set ruleset to d20", field=field
        )


def _fitting(words: dict[str, Word], ability: Ability) -> str:
    return ", ".join(name for name, word in words.items() if ability.on in word.on)
