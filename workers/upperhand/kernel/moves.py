"""Turns the rules' plans into the kernel's records."""

import math
from collections.abc import Hashable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from upperhand.kernel import records
from upperhand.kernel.memory import CHANGING, Fields, Memory, Place
from upperhand.rules.arithmetic import AVERAGE_ATTRIBUTE
from upperhand.rules.luck import cards, dice
from upperhand.rules.play import effects, powers, rolls
from upperhand.rules.play.moves import Intent
from upperhand.rules.play.traits import value_of
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.position import Contest, Strike

Totals = NDArray[np.uint8]

_KINDS = {
    "attack": records.DAMAGE,
    "reputation": records.DAMAGE,
    "unpaid": records.UNPAID,
    "hindrance": records.HINDRANCE,
}


class MoveBook:
    """Hands out cells, dice tables and offsets for traits, as the moves ask for them."""

    def __init__(self, contest: Contest, memory: Memory, fighters: list[Place]) -> None:
        self.contest = contest
        self.memory = memory
        self.fighters = fighters
        self.tables: dict[tuple[int, ...] | None, Totals] = {}
        self.against: dict[str | None, int] = {None: 0}
        # Each harmed trait, and whether armor guards it. A backfire takes the first path.
        self.harmed: dict[tuple[str, bool], int] = {}
        if rules_of(contest.setup).draws_cards:
            self.harm("body", armored=False)
        # Each move that is counted: its place, its maker's seat, and its name.
        self.counted: list[tuple[Place, int, str | None]] = []
        self._cells: dict[Hashable, Place] = {
            (seat, contest.setup.harms): place for seat, place in enumerate(fighters)
        }

    def cell(self, name: Hashable, value: int) -> Place:
        if name not in self._cells:
            self._cells[name] = self.memory.add_list([value], CHANGING)
        return self._cells[name]

    def constant(self, value: int) -> Place:
        return self.cell(value, value)

    def trait(self, seat: int, name: str) -> Place:
        return self.cell(
            (seat, name), value_of(self.contest.setup.world, self.contest.fighters[seat].traits, name)
        )

    def harm(self, trait: str, *, armored: bool) -> int:
        return self.harmed.setdefault((trait, armored), len(self.harmed) * records.PATH.itemsize)

    def table(self, handful: tuple[int, ...] | None) -> tuple[int, int]:
        """The address of the totals of a handful of dice (None: the deck), and how many there are."""
        totals = self.tables.setdefault(handful, _totals(handful))
        return totals.ctypes.data, len(totals)

    def die(self, die: dice.Dice | None) -> Fields:
        address, outcomes = self.table(None if die is None else die.sizes)
        return {"die": address, "die_outcomes": outcomes}

    def add_moves(self, seat: int, moves: list[tuple[str | None, Fields]]) -> Place:
        """Named moves in a row. Returns the first."""
        first = self.memory.add_rows(records.MOVE, [fields for _, fields in moves])
        for index, (name, _) in enumerate(moves):
            self.counted.append((first.after(index * records.MOVE.itemsize), seat, name))
        return first

    def move(self, plan: Intent, *, uses: int | None = None, by_tactics: bool = True) -> Fields:
        """With `uses` it is limited: passed over when it, or its power, is unusable."""
        fields = self._dice_roll(plan, by_tactics) if plan.die else self._card_roll(plan)
        fields |= self.die(plan.die) | self._strike(plan.seat, plan.strike)
        if uses is not None:
            fields["uses"] = self.cell((plan.seat, "uses", plan.strike.name if plan.strike else None), uses)
        return fields | {"is_conditional": uses is not None}

    def _dice_roll(self, plan: Intent, by_tactics: bool) -> Fields:
        assert plan.die
        assert plan.attribute
        assert plan.payer
        sheet, when = self.contest.sheets[plan.seat], self.contest.setup.effort
        is_declared = not by_tactics and when == "before"
        effort = plan.effort if is_declared else sheet.tactics.effort or 0
        return {
            "skill": self.constant(0)
            if plan.skill in sheet.attributes
            else self.trait(plan.seat, plan.skill),
            "attribute": self.trait(plan.seat, plan.attribute),
            "payer": self.trait(plan.seat, plan.payer),
            "modifier": plan.modifier + plan.die.flat,
            "effort_before": effort if when == "before" else 0,
            "effort_after": effort if when == "after" else 0,
            "reserve": 1 if is_declared else sheet.tactics.reserve or 1,
        }

    def _card_roll(self, plan: Intent) -> Fields:
        seat, name = plan.seat, plan.skill
        power, fighter = powers.power_on(self.contest.sheets[seat], name), self.contest.fighters[seat]
        if power is None:
            return {"modifier": plan.modifier, "level": rolls.level_rolled(self.contest, plan)}
        return {
            "modifier": plan.modifier,
            "level": int(power.level),
            "power_uses": self.cell((seat, "draws", name), powers.uses_left(power, fighter, name)),
            "ready": self.cell((seat, "ready", name), powers.ready_in_round(power, fighter, name)),
            "payer": self.trait(seat, powers.taxed_track(power)),
            "tax": power.tax or 0,
            "windup": power.windup or 0,
            "backfires": power.backfire or 0,
        }

    def _strike(self, seat: int, strike: Strike | None) -> Fields:
        setup = self.contest.setup
        kind = records.ADVANTAGE if setup.stakes == "advantage" else records.DAMAGE
        fields: Fields = {"kind": kind, "strength": self.constant(AVERAGE_ATTRIBUTE)}
        fields |= self._damage_dice(strike)
        if strike is None:
            return fields
        fields["against"] = self.against.setdefault(strike.against, len(self.against) * records.MOVE.itemsize)
        if setup.stakes == "advantage" and strike.kind != "hindrance":
            return fields
        is_physical = effects.feels_strength_and_armor(setup, strike)
        if is_physical and strike.manual:
            fields["strength"] = self.trait(seat, setup.world.roles["BP"])
        if strike.kind != "hindrance":
            fields["harms"] = self.harm(strike.harms, armored=is_physical)
        return fields | {"kind": _KINDS[strike.kind], "adds_margin": effects.adds_margin(setup, strike)}

    def _damage_dice(self, strike: Strike | None) -> Fields:
        thrown = dice.parse(strike.dice or strike.points if strike else 0)
        if strike and strike.faces:
            thrown = dice.Dice((), thrown.flat + sum(strike.faces))
        (first, outcomes), *more = map(self.table, dice.handfuls(thrown.sizes) or [()])
        rest: int = 0
        for totals, count in reversed(more):
            rest = self.memory.add(records.HANDFUL, {"totals": totals, "outcomes": count, "next": rest})
        return {"points": thrown.flat, "handful": first, "handful_outcomes": outcomes, "more_handfuls": rest}


@cache
def _totals(handful: tuple[int, ...] | None) -> Totals:
    if handful is None:
        return np.array(cards.DECK, np.uint8)
    return np.array([sum(dice.faces_of(handful, outcome)) for outcome in range(math.prod(handful))], np.uint8)
