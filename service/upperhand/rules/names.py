"""Names match whatever their letter case or spacing."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import TypeVar

from upperhand.schemas.errors import Invalid

Value = TypeVar("Value")

MOST_LISTED = 12
_APOSTROPHES = str.maketrans("\u2019\u2018\u02bc", "'''")


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """The form in which two spellings of one name are equal."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


@lru_cache(maxsize=4096)
def loose(name: str) -> str:
    """`fold`, with one kind of apostrophe. It comes second, as stored names may differ in nothing else."""
    return fold(name).translate(_APOSTROPHES)


def tidy(name: str, field: str) -> str:
    """The name without outer spaces; a blank one is refused."""
    if not name.strip():
        raise Invalid("a name cannot be blank; write one", field=field)
    return name.strip()


def number_or_name(written: int | str) -> int | str:
    """Where either may stand, "5", "+5" and "5.0" are the number."""
    number = re.fullmatch(r"\s*\+?([0-9]+)(?:\.0*)?\s*", str(written))
    return int(number[1]) if number else written


def find(name: str, known: Iterable[str]) -> str | None:
    """The known spelling of `name`, if there is one."""
    folded, similar = fold(name), None
    has_apostrophe = "'" in loose(name)
    for each in known:
        if fold(each) == folded:
            return each
        if has_apostrophe and similar is None and loose(each) == loose(name):
            similar = each
    return similar


def choose(name: str, known: Iterable[str], what: str, field: str) -> str:
    """The known spelling of `name`, or a refusal that lists the choices. `what` reads like "an attack"."""
    choices = list(known)
    found = find(name, choices)
    if found is None:
        raise unknown(name, choices, what, field)
    return found


def nearest(name: str, choices: Iterable[str]) -> str | None:
    """The choice that `name` may be a slip for."""
    by_fold = {fold(choice): choice for choice in choices}
    near = difflib.get_close_matches(fold(name), by_fold, n=1)
    return by_fold[near[0]] if near else None


def unknown(name: str, choices: list[str], what: str, field: str) -> Invalid:
    hint = f" (did you mean {near!r}?)" if (near := nearest(name, choices)) else ""
    mend = f"use one of {listing(choices)}" if choices else "there is none, so leave it out"
    return Invalid(f"{name!r} is not {what}{hint}; {mend}", field=field)


def listing(names: Iterable[str]) -> str:
    shown = list(names)
    return ", ".join(shown[:MOST_LISTED]) + (", ..." if len(shown) > MOST_LISTED else "")


def respell(values: Mapping[str, Value], spell: Callable[[str, str], str], field: str) -> dict[str, Value]:
    """`values` under the names that `spell(name, field)` gives. Two names for one thing are refused."""
    respelled: dict[str, Value] = {}
    for name, value in values.items():
        spelling = spell(name, f"{field}.{name}")
        if spelling in respelled:
            raise Invalid(f"{name!r} names {spelling} a second time; keep one", field=f"{field}.{name}")
        respelled[spelling] = value
    return respelled


class Spellings:
    """Gives each name the spelling in which it was first met."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self._first: dict[str, str] = {}
        self._similar: dict[str, str] = {}
        self.keep(known)

    def keep(self, known: Iterable[str]) -> None:
        """These stay apart even if only their apostrophes differ."""
        for name in known:
            self._first.setdefault(fold(name), name)
            self._similar.setdefault(loose(name), name)

    def __call__(self, name: str, field: str) -> str:
        tidied = tidy(name, field)
        return self._first.get(fold(name)) or self._similar.setdefault(loose(name), tidied)


def twins(listed: Iterable[str]) -> list[str]:
    """Those that differ from another in the list only by an apostrophe."""
    kinds: dict[str, dict[str, str]] = {}
    for name in listed:
        kinds.setdefault(loose(name), {}).setdefault(fold(name), name.strip())
    return [name for same in kinds.values() if len(same) > 1 for name in same.values()]


def path(parent: str, name: str) -> str:
    return f"{parent}.{name}" if parent else name
