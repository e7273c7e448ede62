"""Keeps the two rulesets' fields apart."""

from msgspec import Struct

from upperhand.schemas.base import Ruleset
from upperhand.schemas.errors import Invalid


def refuse_foreign(
    value: Struct, ruleset: Ruleset, field: str, *, dice: tuple[str, ...] = (), cards: tuple[str, ...] = ()
) -> None:
    """Refuse any field of the other ruleset that `value` sets. `field` is the path of `value` itself."""
    other, foreign = ("cards", cards) if ruleset == "dice" else ("dice", dice)
    for name in foreign:
        given = getattr(value, name)
        if given is not None and given is not False and given != {}:
            raise Invalid(
                f"this belongs to the {other} ruleset, not {ruleset}; remove it, or set ruleset to {other}",
                field=path(field, name),
            )


def path(parent: str, name: str) -> str:
    return f"{parent}.{name}" if parent else name
