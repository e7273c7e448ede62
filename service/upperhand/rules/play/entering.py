"""How contestants enter a contest, at its start or as reinforcements."""

from collections.abc import Sequence
from typing import TypedDict

from upperhand.rules.d20.live.decrees import entering_with
from upperhand.rules.play import conditions
from upperhand.rules.play.traits import entering_traits, starts_out
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.play.position import HeldCondition
from upperhand.schemas.setup.setups import ResolvedContestant
from upperhand.schemas.setup.worlds import World


class Entry(TypedDict):
    out: tuple[str, ...]
    absent: tuple[str, ...]
    traits: dict[str, dict[str, int]]
    conditions: dict[str, tuple[HeldCondition, ...]]


def entry(world: World, sheets: Sequence[ResolvedContestant], round_: int) -> Entry:
    """The outcomes that the event records. `round_` is the first of those who are not latecomers."""
    out = tuple(each.id for each in sheets if starts_out(world, each))
    able = [each for each in sheets if each.id not in out]
    return Entry(
        out=out,
        absent=tuple(each.id for each in able if each.arrives),
        traits=entering_traits(world, sheets),
        conditions={
            each.id: tuple(
                entering_with(held, each.arrives or round_)
                if rules_of(world).has_stat_blocks
                else conditions.landing_in((each.arrives or round_) - 1, held)
                for held in each.conditions
            )
            for each in able
            if each.conditions
        },
    )
