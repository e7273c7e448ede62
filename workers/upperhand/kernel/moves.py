"""Turns the rules' plans into rows of the kernel's tables."""

import math
from collections.abc import Hashable
from functools import cache

import numpy as np

from upperhand.kernel import tables
from upperhand.rules import cards, dice, effects, powers, rolls
from upperhand.rules.arithmetic import AVERAGE_ATTRIBUTE
from upperhand.rules.moves import Plan
from upperhand.rules.traits import value_of
from upperhand.schemas.position import Contest, Strike

Fields = dict[str, int]

_KINDS = {
    "attack": tables.DAMAGE,
    "reputation": tables.DAMAGE,
    "unpaid": tables.UNPAID,
    "hindrance": tables.HINDRANCE,
}


class MoveBook:
    """Hands out cells, dice tables and numbers for traits as the moves ask for them."""

    def __init__(self, contest: Contest, seats_in_order: list[int]) -> None:
        self.contest = contest
        self.cells: list[int] = []
        self.sums: list[tables.Table] = []
        self.handfuls: list[Fields] = []
        self.moves: list[Fields] = []
        self.against: dict[str | None, int] = {None: 0}
        self.harmed: dict[str, int] = {"body" if contest.setup.ruleset == "cards" else contest.setup.harms: 0}
        self._cells: dict[Hashable, int] = {}
        self._offsets: dict[tuple[int, ...] | None, int] = {}
        for seat in seats_in_order:
            self.trait(seat, contest.setup.harms)

    def cell(self, name: Hashable, value: int) -> int:
        if name not in self._cells:
            self._cells[name] = len(self.cells)
            self.cells.append(value)
        return self._cells[name]

    def constant(self, value: int) -> int:
        return self.cell(value, value)

    def trait(self, seat: int, name: str) -> int:
        return self.cell(
            (seat, name), value_of(self.contest.setup.world, self.contest.fighters[seat].traits, name)
        )

    def table(self, handful: tuple[int, ...] | None) -> tuple[int, int]:
        """Where the totals of a handful of dice (None: the deck) start, and how many there are."""
        totals = _totals(handful)
        if handful not in self._offsets:
            self._offsets[handful] = sum(map(len, self.sums))
            self.sums.append(totals)
        return self._offsets[handful], len(totals)

    def die(self, die: dice.Dice | None) -> Fields:
        offset, outcomes = self.table(None if die is None else die.sizes)
        return {"die": offset, "die_outcomes": outcomes}

    def add(self, plan: Plan, *, uses: int | None = None, by_tactics: bool = True) -> int:
        """The row of `plan`. With `uses` it is limited: passed over when it, or its power, is unusable."""
        row = self._dice_roll(plan, by_tactics) if plan.die else self._card_roll(plan)
        row |= self.die(plan.die) | self._strike(plan.seat, plan.strike)
        if uses is not None:
            name = plan.strike.name if plan.strike else None
            row |= {"is_limited": 1, "uses_cell": self.cell((plan.seat, "uses", name), uses)}
        self.moves.append(row)
        return len(self.moves) - 1

    def harm(self, trait: str) -> int:
        return self.harmed.setdefault(trait, len(self.harmed))

    def _dice_roll(self, plan: Plan, by_tactics: bool) -> Fields:
        assert plan.die
        assert plan.attribute
        assert plan.payer
        sheet = self.contest.sheets[plan.seat]
        is_declared = not by_tactics and self.contest.setup.effort == "before"
        return {
            "skill_cell": self.constant(0)
            if plan.skill in sheet.attributes
            else self.trait(plan.seat, plan.skill),
            "attribute_cell": self.trait(plan.seat, plan.attribute),
            "payer_cell": self.trait(plan.seat, plan.payer),
            "bonus": plan.modifier + plan.die.flat,
            "effort": plan.effort if is_declared else sheet.tactics.effort or 0,
            "reserve": 1 if is_declared else sheet.tactics.reserve or 1,
        }

    def _card_roll(self, plan: Plan) -> Fields:
        seat, name = plan.seat, plan.skill
        power, fighter = powers.power_on(self.contest.sheets[seat], name), self.contest.fighters[seat]
        if power is None:
            level = rolls.level_rolled(self.contest, plan)
            return {"bonus": plan.modifier, "level": level, "payer_cell": self.constant(0)}
        return {
            "bonus": plan.modifier,
            "level": int(power.level),
            "is_power": 1,
            "power_uses_cell": self.cell((seat, "draws", name), powers.uses_left(power, fighter, name)),
            "ready_cell": self.cell((seat, "ready", name), powers.ready_in_round(power, fighter, name)),
            "payer_cell": self.trait(seat, powers.taxed_track(power)),
            "tax": power.tax or 0,
            "windup": power.windup or 0,
            "backfire": power.backfire or 0,
        }

    def _strike(self, seat: int, strike: Strike | None) -> Fields:
        setup = self.contest.setup
        row = {"kind": tables.ADVANTAGE, "strength_cell": self.constant(AVERAGE_ATTRIBUTE)}
        if strike is None:
            return row
        row["against"] = self.against.setdefault(strike.against, len(self.against))
        if setup.stakes == "advantage" and strike.kind != "hindrance":
            return row
        is_physical = effects.feels_strength_and_armor(setup, strike)
        if is_physical and strike.manual:
            row["strength_cell"] = self.trait(seat, setup.world.roles["BP"])
        return (
            row
            | self._damage_dice(strike)
            | {
                "kind": _KINDS[strike.kind],
                "harms": 0 if strike.kind == "hindrance" else self.harm(strike.harms),
                "margin_weight": effects.adds_margin(setup, strike),
                "armor_weight": is_physical,
            }
        )

    def _damage_dice(self, strike: Strike) -> Fields:
        thrown = dice.parse(strike.dice or strike.points)
        if strike.faces:
            thrown = dice.Dice((), thrown.flat + sum(strike.faces))
        (first, outcomes), *more = map(self.table, dice.handfuls(thrown.sizes) or [()])
        start = len(self.handfuls)
        self.handfuls += ({"sums": offset, "outcomes": count} for offset, count in more)
        return {
            "points": thrown.flat,
            "handful": first,
            "handful_outcomes": outcomes,
            "more_handfuls": start,
            "more_handfuls_end": len(self.handfuls),
        }


@cache
def _totals(handful: tuple[int, ...] | None) -> tables.Table:
    if handful is None:
        return np.array(cards.DECK, np.uint8)
    return np.array([sum(dice.faces_of(handful, outcome)) for outcome in range(math.prod(handful))], np.uint8)
