"""Keeps the rulesets' fields apart."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from msgspec import Struct, structs

from upperhand.rules.names import path
from upperhand.schemas.base import Ruleset
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.stat_blocks import StatBlock

D20_SHEET = tuple(name for name in StatBlock.__struct_fields__ if name != "name")
# A sheet with any of these is of d20, though its set-up names no ruleset.
D20_SIGNS = ("class_", "ac", "hp", "hit_dice")
D20_TERMS = ("hit_points", "beaten_heroes")
D20_MOVE = ("takes", "legendary", "area", "level", "slot", "upcast", "concentration", "only_if", "tags")
D20_ATTACK = ("to_hit", "save", "dc", "half", "times", "magical", "silvered", "grants")
D20_CONDITION = ("counts_as", "save", "dc", "escape", "concentration", "sustained", "at_once")


# What to write in the first ruleset in place of a field of another.
_INSTEAD = {
    "d20": {
        "attributes": "scores", "qualities": "scores", "skills": "to_hit on each attack", "skill": "to_hit",
        "defense": "ac", "against": "save and dc", "dice": "damage or heals", "powers": "spells",
        "wounds": "hp and max_hp", "unhurt": "max_hp", "tax": "uses or spend",
    },
    "dice": {
        "scores": "attributes", "hp": "attributes.BE", "max_hp": "unhurt", "ac": "defense and armor",
        "to_hit": "skill", "save": "against", "multiattack": "actions", "area": "targets",
    },
    "cards": {"scores": "qualities", "hp": "qualities.Endurance", "multiattack": "actions"},
}  # fmt: skip


@cache
def _defaults(kind: type[Struct]) -> dict[str, tuple[str, object]]:
    return {each.name: (each.encode_name, each.default) for each in structs.fields(kind)}


def first_given(value: Struct, fields: tuple[str, ...]) -> str | None:
    """The first of these that `value` sets, as a user writes it."""
    for name in fields:
        given = getattr(value, name)
        if given is not None and given is not False and given != {} and given != ():
            written, default = _defaults(type(value))[name]
            if given != default:
                return written
    return None


def refuse_foreign(value: Struct, ruleset: Ruleset, field: str, **owned: tuple[str, ...]) -> None:
    """Refuse any field that `value` sets and another ruleset owns. `field` is the path of `value` itself."""
    for other, foreign in owned.items():
        if other != ruleset and (name := first_given(value, foreign)):
            mend = f"use {_INSTEAD[ruleset][name]}" if name in _INSTEAD[ruleset] else "remove it"
            raise Invalid(
                f"this belongs to the {other} ruleset, not {ruleset}; {mend}, or set ruleset to {other}",
                field=path(field, name),
            )


@contextmanager
def within(parent: str | Callable[[str], str]) -> Iterator[None]:
    """Refusals name their field below `parent`, or as that function rewrites it."""
    try:
        yield
    except Invalid as refusal:
        inner = refusal.field or ""
        field = parent(inner) if callable(parent) else path(parent, inner).rstrip(".")
        raise Invalid(refusal.detail.removeprefix(f"{inner}: "), field=field, code=refusal.code) from None
