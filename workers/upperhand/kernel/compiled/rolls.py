"""What a move scores, and what it costs."""

from upperhand.kernel.compiled.draws import shown_by
from upperhand.kernel.compiler.machine import Ref, cell_at, item, keep_rolled, move_at
from upperhand.rules import arithmetic as rule
from upperhand.rules.luck.cards import FACE_CARD


def roll(field: Ref, fighter: Ref, move: Ref, fraction: int) -> tuple[int, bool]:
    """The score, and whether it is a botch. Effort, tax and backfire are noted on the fighter."""
    shown, hindrance = shown_by(field, move, fraction), fighter.hindrance
    modifier = move.modifier + fighter.added_modifier
    fighter.hindrance = fighter.has_next_skill = 0
    use_up(field, fighter, move)
    if field.draws_cards:
        level = level_drawn(field, fighter, move, shown)
        return rule.card_score(level, modifier, hindrance, wound_penalty(fighter), shown), shown == FACE_CARD
    skill, attribute, effort = 0, rule.AVERAGE_ATTRIBUTE, 0
    if move.attribute:
        skill, attribute = cell_at(move.skill).value, cell_at(move.attribute).value
    if move.effort_before:
        effort = _affordable(move, move.effort_before)
        fighter.owes = effort
    score = rule.dice_score(shown, skill, attribute, effort, modifier, hindrance)
    return score, attribute == 0


def strength_of(move: Ref) -> int:
    return int(cell_at(move.strength_cell).value if move.strength_cell else move.strength)


def as_rolled(fighter: Ref, move: int) -> int:
    """The move, with the skill that a petition has won for their next roll."""
    return int(move_at(move).instead or move) if fighter.has_next_skill else move


def use_up(field: Ref, fighter: Ref, move: Ref) -> None:
    if move.uses:
        cell_at(move.uses).value -= 1
    if move.recharged:
        cell_at(move.recharged).value = rule.recharged_in_round(field.round, move.recharge)
    if not field.draws_cards and move.tax:
        fighter.owes_tax = move.tax


def push(actor: Ref, target: Ref, action: Ref, reaction: Ref, margin: int, tie_will_do: bool) -> int:
    """The margin after whoever is behind has had their chance. `tie_will_do` is said of the target."""
    pushed = margin
    if action.effort_after:
        actor.owes = rule.push_points(-margin, False, _affordable(action, action.effort_after)) * (
            margin <= 0
        )
        pushed += actor.owes
    if reaction.effort_after:
        most = _affordable(reaction, reaction.effort_after)
        target.owes = rule.push_points(margin, tie_will_do, most) * (margin > 0)
        pushed -= target.owes
    return pushed


def payer_of(move: Ref) -> int:
    """The cell that pays effort: of several, the first that has most left after the tax."""
    payer: int = move.payer
    for index in range(move.payer_count):
        keep_rolled()
        other = item(move.payers, index).value
        payer = other if _after_tax(move, other) > _after_tax(move, payer) else payer
    return payer


def _after_tax(move: Ref, cell: int) -> int:
    return int(cell_at(cell).value - move.tax * (cell == move.taxed))


def _affordable(move: Ref, most: int) -> int:
    return rule.affordable_effort(most, _after_tax(move, payer_of(move)), move.reserve)


def wound_penalty(fighter: Ref) -> int:
    body, mind = cell_at(fighter.body_cell).value, cell_at(fighter.mind_cell).value
    return rule.wound_penalty(body, fighter.body_track, mind, fighter.mind_track)


def can_draw(move: Ref, round_: int) -> bool:
    uses, track, ready = cell_at(move.power_uses), cell_at(move.taxed), cell_at(move.ready)
    return rule.power_is_usable(uses.value, move.tax, track.value, ready.value, round_)


def level_drawn(field: Ref, fighter: Ref, move: Ref, card: int) -> int:
    """The level that a card is drawn at. A power's drawbacks are spent, or noted on the fighter."""
    if move.power_uses:
        if not can_draw(move, field.round):
            return 0
        cell_at(move.power_uses).value -= 1
        cell_at(move.ready).value = rule.ready_again_in_round(field.round, move.windup)
        fighter.owes_tax, fighter.backfire = move.tax, move.backfires * (card == FACE_CARD)
    return int(move.level)
