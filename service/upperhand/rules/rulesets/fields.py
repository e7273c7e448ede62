"""Keeps the two rulesets' fields apart."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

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
        if given is not None and given is not False and given not in ({}, ()):
            raise Invalid(
                f"this belongs to the {other} ruleset, not {ruleset}; remove it, or set ruleset to {other}",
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
