"""Which move each fighter makes, and what it scores."""

from upperhand.kernel.draws import thrown
from upperhand.kernel.machine import Ref, address_of, cell_at, move_at
from upperhand.kernel.records import MOVE
from upperhand.rules import arithmetic as rule
from upperhand.rules.luck.cards import FACE_CARD

MOVE_BYTES = MOVE.itemsize


def choose_move(field: Ref, fighter: Ref) -> int:
    """The first usable attack. A fighter's last move is always usable."""
    move = move_at(fighter.first_move)
    while move.is_conditional and not _is_usable(field, move):
        move = move_at(address_of(move) + MOVE_BYTES)
    return address_of(move)


def _is_usable(field: Ref, move: Ref) -> bool:
    if move.uses and cell_at(move.uses).value <= 0:
        return False
    if field.draws_cards and move.power_uses:
        return _can_draw(move, field.round)
    return True


def roll(field: Ref, fighter: Ref, move: Ref, fraction: int) -> tuple[int, bool]:
    """The score, and whether it is a botch. Effort, tax and backfire are noted on the fighter."""
    shown, hindrance = thrown(move.die, move.die_outcomes, fraction), fighter.hindrance
    fighter.hindrance = 0
    if move.uses:
        cell_at(move.uses).value -= 1
    if field.draws_cards:
        is_botch = shown == FACE_CARD
        level = _draw_with_power(fighter, move, is_botch, field.round) if move.power_uses else move.level
        return rule.card_score(level, move.modifier, hindrance, wound_penalty(fighter), shown), is_botch
    attribute, effort = cell_at(move.attribute).value, 0
    if move.effort_before:
        effort = rule.affordable_effort(move.effort_before, cell_at(move.payer).value, move.reserve)
        fighter.owes = effort
    score = rule.dice_score(shown, cell_at(move.skill).value, attribute, effort, move.modifier, hindrance)
    return score, attribute == 0


def push(actor: Ref, target: Ref, action: Ref, reaction: Ref, margin: int, tie_will_do: bool) -> int:
    """The margin after whoever is behind has had their chance. `tie_will_do` is said of the target."""
    if action.effort_after:
        actor.owes = rule.push_points(-margin, False, _affordable(action)) * (margin <= 0)
    if reaction.effort_after:
        target.owes = rule.push_points(margin, tie_will_do, _affordable(reaction)) * (margin > 0)
    pushed: int = margin + actor.owes - target.owes
    return pushed


def wound_penalty(fighter: Ref) -> int:
    body, mind = cell_at(fighter.body_cell).value, cell_at(fighter.mind_cell).value
    return rule.wound_penalty(body, fighter.body_track, mind, fighter.mind_track)


def _affordable(move: Ref) -> int:
    return rule.affordable_effort(move.effort_after, cell_at(move.payer).value, move.reserve)


def _can_draw(move: Ref, round_: int) -> bool:
    uses, track, ready = cell_at(move.power_uses), cell_at(move.payer), cell_at(move.ready)
    return rule.power_is_usable(uses.value, move.tax, track.value, ready.value, round_)


def _draw_with_power(fighter: Ref, move: Ref, is_botch: bool, round_: int) -> int:
    """The level that it is rolled at."""
    if not _can_draw(move, round_):
        return 0
    cell_at(move.power_uses).value -= 1
    cell_at(move.ready).value = rule.ready_again_in_round(round_, move.windup)
    fighter.owes, fighter.backfire = move.tax, move.backfires * is_botch
    level: int = move.level
    return level
