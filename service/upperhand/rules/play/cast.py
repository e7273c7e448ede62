"""What play asks about everyone's sheets, worked out once and not again for each action."""

from collections import deque
from collections.abc import Sequence
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

from upperhand.rules import names
from upperhand.rules.labels import labels, rolling_as, seat_labelled
from upperhand.rules.play.traits import unhurt_value
from upperhand.schemas.play.position import Contest
from upperhand.schemas.setup.setups import ResolvedContestant


class Cast:
    """A contest's states share one until its sheets change. It is worked out anew once nobody holds it."""

    def __init__(self, contest: Contest) -> None:
        self._sheets, self._side_of, self._setup = contest.sheets, contest.side_of, contest.setup

    @cached_property
    def unhurt(self) -> list[int]:
        """The vital, by seat."""
        return [unhurt_value(self._setup.world, sheet, self._setup.harms) for sheet in self._sheets]

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return labels(self._sheets)

    @cached_property
    def rolling_as(self) -> list[int]:
        return rolling_as(self._sheets)

    @cached_property
    def powers(self) -> frozenset[str]:
        return frozenset(name for sheet in self._sheets for name in sheet.powers)

    @cached_property
    def members(self) -> list[list[int]]:
        """By side."""
        sides: list[list[int]] = [[] for _ in self._setup.sides]
        for seat, side in enumerate(self._side_of):
            sides[side].append(seat)
        return sides

    @cached_property
    def ranks(self) -> list[tuple[list[int], frozenset[int]]]:
        """The front rank and the back rank of each side that has a back rank."""
        return [
            ([seat for seat in side if seat not in back], back)
            for side in self.members
            if (back := frozenset(seat for seat in side if self._sheets[seat].rank == "back"))
        ]

    @cached_property
    def rankings(self) -> dict[tuple[int, str], Any]:
        """Where `ranking` keeps what it has worked out, by seat and the round's skill."""
        return {}

    @cached_property
    def bestiaries(self) -> list[Any]:
        """Where `d20` keeps the records of the sheets."""
        return []

    @cached_property
    def _named(self) -> dict[str, frozenset[int]]:
        return {}

    def named(self, who: str) -> frozenset[int]:
        if who not in self._named:
            self._named[who] = frozenset(seats_named(self._sheets, who))
        return self._named[who]


# A cast holds the two objects whose ids are its key.
_HELD: WeakValueDictionary[tuple[int, int], Cast] = WeakValueDictionary()
_NEWEST: deque[Cast] = deque(maxlen=16)


def cast_of(contest: Contest) -> Cast:
    key = id(contest.sheets), id(contest.setup)
    if (cast := _HELD.get(key)) is None:
        cast = _HELD[key] = Cast(contest)
        _NEWEST.append(cast)
    return cast


def seats_named(sheets: Sequence[ResolvedContestant], who: str) -> list[int]:
    """Everyone who has that name or id, or the copy that is so labelled."""
    wanted = names.loose(who)
    found = [
        seat
        for seat, each in enumerate(sheets)
        if wanted in map(names.loose, (each.name, each.id, each.entered_as or each.id))
    ]
    copy = None if found else seat_labelled(sheets, who)
    return found if copy is None else [copy]
