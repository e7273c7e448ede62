"""A query string as one text for each parameter, with nothing dropped."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, get_args

import msgspec

from upperhand.schemas.errors import Invalid
from upperhand.schemas.queries import COMMA_LIST


def only_value(name: str, values: Sequence[str]) -> str:
    if len(set(values)) > 1:
        detail = f"given {len(values):,} times, and it takes one value; keep one"
        raise Invalid(detail, field=name[:100], code="duplicate_key")
    return values[0]


def joined(query: Mapping[str, Sequence[str]], kind: Any) -> dict[str, str]:
    """Join the repeats of what is a list in the struct `kind`, and refuse those of the rest."""
    lists = _lists_in(kind)
    return {
        name: ",".join(dict.fromkeys(values))
        if name.strip().casefold() in lists
        else only_value(name, values)
        for name, values in query.items()
    }


@cache
def _lists_in(kind: Any) -> frozenset[str]:
    return frozenset(field.encode_name for field in msgspec.structs.fields(kind) if _is_list(field.type))


def _is_list(hint: Any) -> bool:
    return hint is COMMA_LIST or any(map(_is_list, get_args(hint)))
