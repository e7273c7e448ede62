"""Finds the abilities and conditions on sheets, however deep they lie, and what they name."""

from collections.abc import Iterable, Iterator

from upperhand.rules import names
from upperhand.rules.abilities.rows import FACTS, Bits, listed, row_fields, written_out
from upperhand.rules.abilities.vocabulary import TIMES
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.play.position import HeldCondition
from upperhand.schemas.setup.setups import Contestant
from upperhand.schemas.setup.sheets import Abilities, Ability, Attack, Condition, Pool, Sheet

AnyCondition = Condition | HeldCondition
# This pool is lost before the vital, and needs no place on a sheet.
TEMPORARY = "Temporary"


def labelled(abilities: Abilities, holder: str | None = None) -> Iterator[tuple[str, Ability]]:
    """One without a name goes by that of its attack or condition, or on a sheet by its number."""
    for number, row in enumerate(written_out(abilities), 1):
        yield row.name or holder or f"Ability {number}", row


def lands_on_other(row: Ability, effect: str) -> bool:
    return row.on not in TIMES and (row.do.to == "other" if row.do.to else effect in ("damage", "inflict"))


def effects_of(row: Ability) -> Iterator[tuple[str, int | str | tuple[str, int] | Condition]]:
    """What it lands, in order: points, the name of what ends, a pool with its gain, or a condition."""
    do = row.do
    for effect, points in (("damage", do.damage), ("heal", do.heal)):
        if isinstance(points, int):
            yield effect, points
    yield from (("end", name) for name in listed(do.end))
    if do.inflict:
        yield "inflict", do.inflict
    yield from (("gain", (pool, gain)) for pool, gain in do.gain.items() if isinstance(gain, int))


def attack_named(sheet: Sheet, name: str | None) -> Attack | None:
    return next((each for each in sheet.attacks if each.name == name), None)


def pools_of(sheet: Sheet) -> dict[str, Pool]:
    return {name: each if isinstance(each, Pool) else Pool(size=each) for name, each in sheet.pools.items()}


def rounds_of(condition: Condition) -> int | None:
    """About how many rounds it holds. None is the whole contest."""
    return (condition.rounds or 1) if condition.ends else condition.rounds


def with_those_given(conditions: Iterable[AnyCondition | None]) -> Iterator[AnyCondition]:
    """These, and those that their abilities give."""
    for each in filter(None, conditions):
        yield each
        if each.abilities:
            yield from with_those_given(row.do.inflict for row in written_out(each.abilities))


def conditions_on(sheet: Contestant) -> Iterator[AnyCondition]:
    """Those that they enter with, inflict or grant."""
    return with_those_given(
        [
            *sheet.conditions,
            *(attack.inflicts for attack in sheet.attacks),
            *(aid.grants for aid in sheet.aids),
            *(row.do.inflict for _, row in own_rows(sheet)),
        ]
    )


def own_rows(sheet: Sheet) -> Iterator[tuple[str, Ability]]:
    yield from labelled(sheet.abilities)
    for attack in sheet.attacks:
        yield from labelled(attack.abilities, attack.name)


class Survey:
    """All that a contest with these sheets can come to hold, if it also has the `held` conditions."""

    def __init__(self, sheets: Iterable[Contestant], held: Iterable[AnyCondition] = ()) -> None:
        # Copies share their parts, which are read once.
        parts = ("attacks", "aids", "abilities", "conditions", "pools")
        kinds = {tuple(id(getattr(each, part) or None) for part in parts): each for each in sheets}.values()
        self.conditions = [*with_those_given(held), *(c for sheet in kinds for c in conditions_on(sheet))]
        self.condition_rows = [row for each in self.conditions for row in labelled(each.abilities, each.name)]
        self.rows = [*self.condition_rows, *(row for sheet in kinds for row in own_rows(sheet))]
        named = [name for sheet in kinds for name in sheet.pools]
        named += (name for _, row in self.rows for name in (*row.do.gain, row.spend) if name)
        self.pools = sorted(set(map(names.loose, named)))

    @property
    def has_turn_ends(self) -> bool:
        return any(each.ends for each in self.conditions)

    @property
    def needs_turns(self) -> bool:
        """Whether anything depends on when turns start and end."""
        return self.has_turn_ends or any(
            row.on in ("turn_start", "turn_end") or row.once or row.reaction for _, row in self.rows
        )

    def bits(self) -> tuple[Bits, Bits, Bits]:
        """For the kinds and the conditions that are tested, and the abilities that fire once in a turn."""
        kinds, marks, onces = Bits("kinds", FACTS), Bits("conditions"), Bits("names that are once")
        for label, row in self.rows:
            row_fields(row, kinds, marks)
            onces.tested(label if row.once else ())
        return kinds, marks, onces

    def check(self, field: str) -> None:
        """The kernel keeps tables of every contestant against every condition and pool."""
        for named, most, what in (
            ({names.loose(each.name) for each in self.conditions}, limits.CONDITION_NAMES, "conditions"),
            (self.pools, limits.POOL_NAMES, "pools"),
        ):
            if len(named) > most:
                raise Invalid(
                    f"a contest has at most {most} {what} of different names; use fewer", field=field
                )
        self.bits()
