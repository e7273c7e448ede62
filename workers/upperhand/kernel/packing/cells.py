"""Hands out the cells, tables, conditions and offsets that the records of one contest share."""

import math
from collections.abc import Hashable, Iterable, Set
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from upperhand.kernel import records
from upperhand.kernel.compiled.conditions import turn_key
from upperhand.kernel.compiled.draws import USUAL_FACES
from upperhand.kernel.packing.abilities import Rows
from upperhand.kernel.packing.memory import CHANGING, Fields, Memory, Place
from upperhand.rules import names
from upperhand.rules.abilities.plain import sums_of
from upperhand.rules.abilities.survey import Survey
from upperhand.rules.arithmetic import NO_CAP
from upperhand.rules.luck import cards, dice
from upperhand.rules.play import seats
from upperhand.rules.play.traits import damage_path, value_of, vitals
from upperhand.rules.rulesets import rules_of
from upperhand.rules.rulesets.base import NEXT_ROLL
from upperhand.schemas.play.position import Contest, HeldCondition
from upperhand.schemas.setup.setups import ResolvedContestant
from upperhand.schemas.setup.sheets import Condition
from upperhand.schemas.setup.worlds import World

Totals = NDArray[np.uint8]


class Book:
    """A cell is named by a constant, by `(seat, trait)`, or by `(seat, what it counts, a move or power)`.

    Play changes no trait but those `at_risk`. With None, it may change any.
    """

    def __init__(
        self, contest: Contest, memory: Memory, fighters: list[Place], at_risk: Set[str] | None
    ) -> None:
        self.contest = contest
        self.memory = memory
        self.fighters = fighters
        self.rules = rules_of(contest.setup)
        self.cells: dict[Hashable, Place] = {
            (seat, contest.setup.harms): place for seat, place in enumerate(fighters)
        }
        self.at_risk = at_risk
        self.back = {seat for _, back in seats.ranks(contest) for seat in back}
        self.tables: dict[tuple[int, ...] | None, tuple[Totals, Fields]] = {}
        self.has_other_dice = False
        self.against: dict[str | None, int] = {None: 0}
        # Each harmed trait, and whether armor guards it. A backfire takes the first path.
        self.harmed: dict[tuple[str, bool], int] = {}
        if self.rules.draws_cards:
            self.harm("body", armored=False)
        # Each move that is counted: its place, its maker's seat, and its name.
        self.counted: list[tuple[Place, int, str | None]] = []
        # The offset of each condition's slot, by its name.
        held = [each for fighter in contest.fighters for each in fighter.conditions]
        survey = Survey(
            contest.sheets, [*held, *(each.condition for each in contest.deferred if each.condition)]
        )
        named = sorted({names.loose(each.name) for each in survey.conditions})
        self.slots = {name: index * records.Slot.BYTES for index, name in enumerate(named)}
        has_pools = survey.pools or any(fighter.pools for fighter in contest.fighters)
        self.rows = Rows(self, survey) if survey.rows or has_pools or contest.turning else None

    def cell(self, name: Hashable, value: int) -> Place:
        if name not in self.cells:
            self.cells[name] = self.memory.add_list([value], CHANGING)
        return self.cells[name]

    def constant(self, value: int) -> Place:
        return self.cell(value, value)

    def trait(self, seat: int, name: str) -> Place:
        return self.cells.get((seat, name)) or self.cell(
            (seat, name), value_of(self.contest.setup.world, self.contest.fighters[seat].traits, name)
        )

    def steady_value(self, seat: int, name: str) -> int | None:
        """None if play may change it."""
        if self.at_risk is None or name in self.at_risk:
            return None
        return value_of(self.contest.setup.world, self.contest.fighters[seat].traits, name)

    def harm(self, trait: str, *, armored: bool) -> int:
        return self.harmed.setdefault((trait, armored), len(self.harmed) * records.Path.BYTES)

    def die(self, sizes: tuple[int, ...] | None) -> Fields:
        """The table of what someone rolls for a score."""
        self.has_other_dice |= sizes != (USUAL_FACES,)
        return self.table(sizes)

    def table(self, sizes: tuple[int, ...] | None) -> Fields:
        """The address of the totals of a handful of dice (None: the deck), and how many there are."""
        if sizes not in self.tables:
            world = self.contest.setup.world
            totals = np.array(cards.deck_of(world), np.uint8) if sizes is None else _totals(sizes)
            self.tables[sizes] = totals, {"die": totals.ctypes.data, "die_outcomes": len(totals)}
        return self.tables[sizes][1]

    def condition(self, given: Condition | HeldCondition) -> Place:
        rounds = given.rounds if isinstance(given, Condition) else None
        return self.memory.add(
            records.Condition,
            {
                "slot": self.slots[names.loose(given.name)],
                "rounds": (1 if given.ends else NO_CAP) if rounds is None else rounds,
                "ends": _stage_of(given),
                "ends_with_source": (given.ends or "").startswith("source"),
                "mark": self.rows.marks.of(given.name) if self.rows else 0,
                "rows": self.rows.shared(given.abilities, given.name) if self.rows else 0,
                **dict(
                    zip(
                        ("adds_modifier", "adds_armor", "adds_drain", "adds_stun"),
                        sums_of([given]),
                        strict=True,
                    )
                ),
            },
        )

    def until(self, held: HeldCondition, holder: int) -> int:
        if held.ends is None:
            return NO_CAP if held.until is None else held.until
        timer = self.contest.seats[held.source] if held.source and held.ends.startswith("source") else holder
        return turn_key(timer, _stage_of(held), held.until or 0)

    def condition_named(self, name: str | None) -> int:
        """Stands for every condition of that name. It is 0 if nobody can have one."""
        return self.condition(Condition(name=name)) if name and names.loose(name) in self.slots else 0

    def add_moves(self, seat: int, moves: list[tuple[str | None, Fields]]) -> Place:
        """Named moves in a row. Returns the first."""
        first = self.memory.add_rows(records.Move, [fields for _, fields in moves])
        for index, (name, _) in enumerate(moves):
            self.counted.append((first.after(index * records.Move.BYTES), seat, name))
        return first


def traits_at_risk(world: World, sheets: Iterable[ResolvedContestant]) -> set[str]:
    """Those that damage or fatigue may come off when these contestants play by their tactics."""
    found = set(vitals(world))
    for sheet in sheets:
        found.update(sheet.tactics.effort_from)
        for attack in sheet.attacks:
            if attack.harms and attack.harms != NEXT_ROLL:
                found.update(damage_path(world, attack.harms))
    return found


def _stage_of(given: Condition | HeldCondition) -> int:
    return 0 if given.ends is None else records.STARTED if given.ends.endswith("start") else records.ENDED


@lru_cache(maxsize=1024)
def _totals(handful: tuple[int, ...]) -> Totals:
    return np.array([sum(dice.faces_of(handful, outcome)) for outcome in range(math.prod(handful))], np.uint8)
