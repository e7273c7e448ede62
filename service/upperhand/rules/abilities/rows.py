"""Turns an ability into the integers that `firing` works on."""

from collections.abc import Iterable, Iterator

from upperhand.rules import names
from upperhand.rules.abilities import firing
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.abilities import Names
from upperhand.schemas.setup.sheets import Ability

# What a loop says of a moment by itself. They are the first bits of every contest's kinds.
FACTS = ("ally near", "hit", "melee", "ranged")
ALLY_NEAR, HIT, MELEE, RANGED = (1 << bit for bit in range(len(FACTS)))
_RESULTS = {None: 0, "success": firing.SUCCESS, "failure": firing.FAILURE, "critical": firing.CRITICAL}


def listed(written: Names) -> tuple[str, ...]:
    return (written,) if isinstance(written, str) else written


def written_out(abilities: Iterable[Ability | str]) -> list[Ability]:
    """Those of a resolved sheet, which has no names of traits left."""
    return [each for each in abilities if isinstance(each, Ability)]


class Bits:
    """Gives a bit to each name that some row tests."""

    def __init__(self, what: str, first: Iterable[str] = ()) -> None:
        self._what = what
        self._bits: dict[str, int] = {}
        self.tested(tuple(first))

    def __iter__(self) -> Iterator[str]:
        return iter(self._bits)

    def tested(self, written: Names) -> int:
        if not written:
            return 0
        for name in listed(written):
            self._bits.setdefault(names.loose(name), 1 << len(self._bits))
        if len(self._bits) > limits.TESTED_NAMES:
            raise Invalid(
                f"a contest's abilities test at most {limits.TESTED_NAMES} {self._what}; use fewer",
                field="abilities",
            )
        return self.of(written)

    def of(self, written: Names) -> int:
        """A name that no row tests needs no bit, so ask only once every row is made."""
        bits = 0
        for name in listed(written):
            bits |= self._bits.get(names.loose(name), 0)
        return bits


def row_fields(ability: Ability, kinds: Bits, marks: Bits) -> dict[str, int]:
    """The fields of its `Row`. `kinds` begins with `FACTS`."""
    tests, do = ability.if_, ability.do
    numbers = {
        "natural_from": tests.natural or 0,
        "share_below": _below(tests.self_at_most),
        "other_share_below": _below(tests.other_at_most),
        "other_left_below": _below(tests.other_left_at_most),
        "points_from": tests.points_at_least or 0,
        "points_below": _below(tests.points_at_most),
    }
    return numbers | {
        "any_kind": kinds.tested(tests.kind),
        "all_kinds": kinds.tested(tests.with_) | (ALLY_NEAR if tests.ally else 0),
        "no_kind": kinds.tested(tests.without),
        "any_mark": marks.tested(tests.has),
        "no_mark": marks.tested(tests.lacks),
        "other_any_mark": marks.tested(tests.other_has),
        "other_no_mark": marks.tested(tests.other_lacks),
        "tests_numbers": int(any(numbers.values())),
        "adds": do.add if isinstance(do.add, int) else 0,
        "sways": firing.BEST * bool(do.best_of) | firing.WORST * bool(do.worst_of) | _RESULTS[do.result],
        "scales": 100 if do.scale is None else do.scale,
        "repeats": do.dice or 1,
    }


def _below(at_most: int | None) -> int:
    return 0 if at_most is None else at_most + 1
