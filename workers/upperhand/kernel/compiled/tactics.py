"""Which line of their plan a fighter takes."""

from upperhand.kernel.compiled.field import cover_of
from upperhand.kernel.compiled.rolls import can_draw
from upperhand.kernel.compiled.targets import finds_target
from upperhand.kernel.compiler.builds import kept_apart
from upperhand.kernel.compiler.machine import (
    Ref,
    address_of,
    cell_at,
    fighter_at,
    item,
    move_at,
    side_at,
    when_at,
)
from upperhand.kernel.records import ABSENT, FLEE, MOVE, STANDING
from upperhand.rules import arithmetic as rule

MOVE_BYTES = MOVE.itemsize


def choose_move(field: Ref, fighter: Ref, only_foe: int) -> int:
    """The first move that applies. A fighter's last always does. In a clash there is an `only_foe`."""
    if field.is_rich and move_at(fighter.first_move).is_conditional:
        return _by_plan(field, fighter, only_foe)
    move = move_at(fighter.first_move)
    while not field.is_rich and move.is_conditional and not _is_usable(field, move):
        move = move_at(address_of(move) + MOVE_BYTES)
    return address_of(move)


@kept_apart
def _by_plan(field: Ref, fighter: Ref, only_foe: int) -> int:
    move = move_at(fighter.first_move)
    while move.is_conditional and not (
        _is_usable(field, move)
        and (not move.when or _holds(field, fighter, when_at(move.when)))
        and (move.role == FLEE or finds_target(field, fighter, move, only_foe))
    ):
        move = move_at(address_of(move) + MOVE_BYTES)
    return address_of(move)


def _is_usable(field: Ref, move: Ref) -> bool:
    uses = cell_at(move.uses).value if move.uses else 1
    ready = cell_at(move.recharged).value if move.recharged else 0
    if field.draws_cards:
        return rule.move_is_usable(uses, 0, 0, ready, field.round) and (
            not move.needs_power or can_draw(move, field.round)
        )
    return rule.move_is_usable(
        uses, move.tax, cell_at(move.taxed).value if move.tax else 0, ready, field.round
    )


def _holds(field: Ref, fighter: Ref, when: Ref) -> bool:
    """The tests that are not on targets."""
    allies = side_at(fighter.side).standing
    for index in range(when.out_count):
        status = fighter_at(item(when.all_out, index).value).status
        if status == STANDING or status == ABSENT:  # noqa: SIM109
            return False
    return bool(
        (when.from_round <= field.round)
        & (field.round <= when.to_round)
        & (field.standing - allies >= when.foes_at_least)
        & (allies <= when.allies_at_most)
        & rule.has_at_most(fighter.left, fighter.unhurt, when.self_at_most)
        and (not when.if_covered or cover_of(fighter) > 0)
    )
