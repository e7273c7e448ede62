"""Keeps the two rulesets' fields apart."""

from msgspec import Struct

from upperhand.rules.names import path
from upperhand.schemas.base import Ruleset
from upperhand.schemas.errors import Invalid


def refuse_foreign(
    value: Struct, ruleset: Ruleset, field: str, *, dice: tuple[str, ...] = (), cards: tuple[str, ...] = ()
) -> None:
    """Refuse any field of the other ruleset that `value` sets. `field` is the path of `value` itself."""
    other, foreign = {"dice": ("cards", cards), "cards": ("dice", dice)}[ruleset]
    for name in foreign:
        given = getattr(value, name)
        if given is not None and given is not False and given != {}:
            raise Invalid(
                f"this belongs to the {other} ruleset, not {ruleset}; remove it, or set ruleset to {other}",
                field=path(field, name),
            )
