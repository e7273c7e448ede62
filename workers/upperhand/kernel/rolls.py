"""Which move each fighter makes, and what it scores."""

from upperhand.kernel.compiling import inlined
from upperhand.kernel.draws import thrown
from upperhand.kernel.machine import Ref, address_of, cell_at, move_at
from upperhand.kernel.records import MOVE
from upperhand.rules import arithmetic as rule
from upperhand.rules.luck.cards import FACE_CARD

MOVE_BYTES = MOVE.itemsize


@inlined
def usual_move(is_cards: bool, fighter: Ref, round_: int) -> int:
    """The first usable attack. A fighter's last move has no limit."""
    move = move_at(fighter.first_move)
    while move.uses:
        if cell_at(move.uses).value > 0 and not (
            is_cards and move.power_uses and not _can_draw(move, round_)
        ):
            break
        move = move_at(address_of(move) + MOVE_BYTES)
    return address_of(move)


@inlined
def answer(is_cards: bool, field: Ref, target: Ref, action: Ref, round_: int) -> tuple[int, bool]:
    """The target's move, and whether it makes a clash, which uses their turn."""
    if field.is_opposed and target.turn_used_in < round_ and action.against == 0:
        own = usual_move(is_cards, target, round_)
        if move_at(own).against == 0:
            target.turn_used_in = round_
            return own, True
    return target.defenses + action.against, False


@inlined
def roll(is_cards: bool, fighter: Ref, move: Ref, fraction: int, round_: int) -> tuple[int, bool]:
    """The score, and whether it is a botch. Effort, tax and backfire are noted on the fighter."""
    shown, adjustment = thrown(move.die, move.die_outcomes, fraction), move.bonus - fighter.hindrance
    fighter.hindrance = 0
    if move.uses:
        cell_at(move.uses).value -= 1
    if is_cards:
        is_botch = shown == FACE_CARD
        level = _draw_with_power(fighter, move, is_botch, round_) if move.power_uses else move.level
        return level + rule.card_adjustment(adjustment, 0, wound_penalty(fighter)) - shown, is_botch
    attribute = cell_at(move.attribute).value
    score = shown + cell_at(move.skill).value + rule.attribute_modifier(attribute) + adjustment
    if move.effort_before:
        fighter.owes = rule.affordable_effort(move.effort_before, cell_at(move.payer).value, move.reserve)
        score += fighter.owes
    return score, attribute == 0


@inlined
def push(actor: Ref, target: Ref, action: Ref, reaction: Ref, margin: int, tie_will_do: bool) -> int:
    """The margin after whoever is behind has had their chance. `tie_will_do` is said of the target."""
    if action.effort_after:
        actor.owes = rule.push_points(-margin, False, _affordable(action)) * (margin <= 0)
    if reaction.effort_after:
        target.owes = rule.push_points(margin, tie_will_do, _affordable(reaction)) * (margin > 0)
    pushed: int = margin + actor.owes - target.owes
    return pushed


@inlined
def wound_penalty(fighter: Ref) -> int:
    body, mind = cell_at(fighter.body_cell).value, cell_at(fighter.mind_cell).value
    return rule.wound_penalty(body, fighter.body_track, mind, fighter.mind_track)


@inlined
def _affordable(move: Ref) -> int:
    return rule.affordable_effort(move.effort_after, cell_at(move.payer).value, move.reserve)


@inlined
def _can_draw(move: Ref, round_: int) -> bool:
    uses, track, ready = cell_at(move.power_uses), cell_at(move.payer), cell_at(move.ready)
    return rule.power_is_usable(uses.value, move.tax, track.value, ready.value, round_)


@inlined
def _draw_with_power(fighter: Ref, move: Ref, is_botch: bool, round_: int) -> int:
    """The level that it is rolled at."""
    if not _can_draw(move, round_):
        return 0
    cell_at(move.power_uses).value -= 1
    cell_at(move.ready).value = rule.ready_again_in_round(round_, move.windup)
    fighter.owes, fighter.backfire = move.tax, move.backfire * is_botch
    level: int = move.level
    return level
