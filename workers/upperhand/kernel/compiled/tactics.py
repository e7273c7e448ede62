"""Which line of their plan a fighter takes."""

from upperhand.kernel.compiled.field import is_held_back
from upperhand.kernel.compiled.rolls import can_draw
from upperhand.kernel.compiled.targets import finds_target
from upperhand.kernel.compiler.builds import kept_apart
from upperhand.kernel.compiler.machine import address_of
from upperhand.kernel.layout import Cell
from upperhand.kernel.records import ABSENT, FLEE, STANDING, Field, Fighter, Move, Side, When
from upperhand.rules import arithmetic as rule


def choose_move(field: Field, fighter: Fighter, only_foe: int) -> int:
    """The first move that applies. A fighter's last always does. In a clash there is an `only_foe`."""
    if field.has_tactics and Move.at(fighter.first_move).is_conditional:
        return _by_plan(field, fighter, only_foe)
    move = Move.at(fighter.first_move)
    while not field.has_tactics and move.is_conditional and not is_usable(field, move):
        move = Move.at(address_of(move) + Move.BYTES)
    return address_of(move)


@kept_apart
def _by_plan(field: Field, fighter: Fighter, only_foe: int) -> int:
    move = Move.at(fighter.first_move)
    while move.is_conditional and not (
        is_usable(field, move)
        and (not move.when or _holds(field, fighter, When.at(move.when)))
        and (move.role == FLEE or finds_target(field, fighter, move, only_foe))
    ):
        move = Move.at(address_of(move) + Move.BYTES)
    return address_of(move)


def against(field: Field, move: Move, target: Fighter) -> int:
    """The move, or the one that serves better against this target."""
    better = Cell.at(move.better, target.seat).value if move.better else 0
    return better if better and is_usable(field, Move.at(better)) else address_of(move)


def is_usable(field: Field, move: Move) -> bool:
    if move.spends and Cell.at(move.spends).value < move.cost:
        return False
    uses = Cell.at(move.uses).value if move.uses and not move.is_unlimited else 1
    ready = Cell.at(move.recharged).value if move.recharged else 0
    if field.draws_cards:
        return rule.move_is_usable(uses, 0, 0, ready, field.round) and (
            not move.needs_power or can_draw(move, field.round)
        )
    return rule.move_is_usable(
        uses, move.tax, Cell.at(move.taxed).value if move.tax else 0, ready, field.round
    )


def _holds(field: Field, fighter: Fighter, when: When) -> bool:
    """The tests that are not on targets."""
    allies = Side.at(fighter.side).standing
    for index in range(when.out_count):
        status = Fighter.at(Cell.at(when.all_out, index).value).status
        if status == STANDING or status == ABSENT:  # noqa: SIM109
            return False
    return bool(
        (when.from_round <= field.round)
        & (field.round <= when.to_round)
        & (field.standing - allies >= when.foes_at_least)
        & (allies <= when.allies_at_most)
        & rule.has_at_most(fighter.left, fighter.unhurt, when.self_at_most)
        and (not when.if_covered or is_held_back(field, fighter))
    )
