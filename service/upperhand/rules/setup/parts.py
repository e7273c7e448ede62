"""Checks how a contestant takes part: their plan, their conditions and their full health."""

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.d20.sheets.usual import USUAL_MOVES
from upperhand.rules.play.traits import starting_traits
from upperhand.rules.rulesets.base import Spell
from upperhand.rules.setup.sheet_moves import resolve_conditions
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.setups import Contestant, PlanLine
from upperhand.schemas.setup.sheets import Condition
from upperhand.schemas.setup.worlds import World


def resolve_plan(sheet: Contestant, field: str) -> tuple[PlanLine, ...]:
    """`sheet` has its moves resolved."""
    moves = [move.name for move in (*sheet.attacks, *sheet.aids)] + list(USUAL_MOVES if sheet.scores else ())
    lines = []
    for index, line in enumerate(sheet.tactics.plan):
        at, when = f"{field}[{index}]", line.when
        if line.flee == (line.use is not None):
            raise Invalid("a line either uses a move or flees; give one of use and flee", field=at)
        if when.from_round and when.to_round and when.from_round > when.to_round:
            raise Invalid(
                f"this is before from_round; give {when.from_round} or more", field=f"{at}.when.to_round"
            )
        if when.target_at_most is not None and (when.target_at_least or 0) > when.target_at_most:
            raise Invalid(
                f"this is below target_at_least; give {when.target_at_least} or more",
                field=f"{at}.when.target_at_most",
            )
        what = f"a move of {sheet.name or 'this contestant'}"
        lines.append(replace(line, use=line.use and names.choose(line.use, moves, what, f"{at}.use")))
    return tuple(lines)


def entering_conditions(sheet: Contestant, world: World, field: str) -> tuple[Condition, ...]:
    for index, condition in enumerate(sheet.conditions):
        if condition.rounds == 0:
            raise Invalid(
                "this would run out before they take part; give 1 or more", field=f"{field}[{index}].rounds"
            )
    return resolve_conditions(sheet.conditions, world, field)


def resolve_unhurt(sheet: Contestant, world: World, field: str, spell: Spell) -> dict[str, int]:
    if not sheet.unhurt:
        return {}
    now = starting_traits(world, sheet)
    unhurt = names.respell(
        sheet.unhurt, lambda name, at: names.choose(spell(name, at), now, "on the sheet", at), field
    )
    for trait, value in unhurt.items():
        if value < now[trait]:
            raise Invalid(f"{trait} enters at {now[trait]}; give at least that", field=f"{field}.{trait}")
    return unhurt
