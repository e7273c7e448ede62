"""What a move scores, and what it costs."""

from upperhand.kernel.compiled.draws import shown_by
from upperhand.kernel.compiled.field import foe_at
from upperhand.kernel.compiled.sums import for_roll, foresee, sum_up_roll
from upperhand.kernel.compiler.machine import keep_rolled
from upperhand.kernel.layout import Cell
from upperhand.kernel.records import ROLL, Field, Fighter, Move, Side
from upperhand.rules import arithmetic as rule
from upperhand.rules.abilities.rows import MELEE
from upperhand.rules.luck.cards import FACE_CARD


def roll(
    field: Field, fighter: Fighter, move: Move, fraction: int, second: int, other: Fighter, attack: Move
) -> tuple[int, bool]:
    """The score, and whether it is a botch. Effort, tax and backfire are noted on the fighter.

    `attack` is the move itself, or the `other`'s that it defends against. An edge rolls `second` too.
    """
    shown, hindrance = shown_by(field, move, fraction), fighter.hindrance
    modifier = move.modifier + fighter.added_modifier
    fighter.hindrance = fighter.has_next_skill = 0
    use_up(field, fighter, move)
    if field.has_abilities and sum_up_roll(field, fighter, other, move, attack):
        added, edge = for_roll(field)
        modifier += added
        if edge:
            shown = rule.kept_of(shown, shown_by(field, move, second), edge, field.draws_cards != 0)
    assistance = (
        rule.assistance(Side.at(fighter.side).standing, field.draws_cards != 0) if field.has_teams else 0
    )
    if field.draws_cards:
        level = level_drawn(field, fighter, move, shown)
        score = rule.card_score(level, modifier, hindrance, wound_penalty(fighter), shown)
        return score + assistance, shown == FACE_CARD
    skill, attribute, effort = 0, rule.AVERAGE_ATTRIBUTE, 0
    if move.attribute:
        skill, attribute = Cell.at(move.skill).value, Cell.at(move.attribute).value
    if move.effort_before:
        effort = _affordable(move, move.effort_before)
        fighter.owes = effort
    score = rule.dice_score(shown, skill, attribute, effort, modifier, hindrance)
    return score + assistance, attribute == 0


def promise(field: Field, fighter: Fighter, move: Move, trigger: int) -> int:
    """Ranks the members of a team for a roll. Abilities count as they would fire now, on the first foe."""
    modifier, more = move.modifier + fighter.added_modifier, move.promise
    if field.has_abilities:
        side = Side.at(fighter.side)
        foe = Fighter.at(foe_at(field, side, 0)) if field.standing > side.standing else fighter
        foresee(field, trigger, fighter, foe, move.rows, move.facts if trigger == ROLL else MELEE)
        added, edge = for_roll(field)
        modifier, more = modifier + added, more + rule.edge_promise(edge, field.draws_cards != 0)
    if field.draws_cards:
        level = 0 if move.power_uses and not can_draw(move, field.round) else move.level
        return rule.promise_of(rule.card_score(level, modifier, 0, wound_penalty(fighter), 0), False, more)
    skill, attribute = 0, rule.AVERAGE_ATTRIBUTE
    if move.attribute:
        skill, attribute = Cell.at(move.skill).value, Cell.at(move.attribute).value
    effort = _affordable(move, move.effort_before) if move.effort_before else 0
    return rule.promise_of(rule.dice_score(0, skill, attribute, effort, modifier, 0), attribute == 0, more)


def strength_of(move: Move) -> int:
    return Cell.at(move.strength_cell).value if move.strength_cell else move.strength


def as_rolled(fighter: Fighter, move: int) -> int:
    """The move, with the skill that a petition has won for their next roll."""
    return int(Move.at(move).instead or move) if fighter.has_next_skill else move


def use_up(field: Field, fighter: Fighter, move: Move) -> None:
    if move.uses:
        Cell.at(move.uses).value -= 1
    if move.spends:
        Cell.at(move.spends).value -= move.cost
    if move.recharged:
        Cell.at(move.recharged).value = rule.recharged_in_round(field.round, move.recharge)
    if not field.draws_cards and move.tax:
        fighter.owes_tax = move.tax


def push(
    actor: Fighter, target: Fighter, action: Move, reaction: Move, margin: int, tie_will_do: bool
) -> int:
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


def payer_of(move: Move) -> int:
    """The cell that pays effort: of several, the first that has most left after the tax."""
    payer = move.payer
    for index in range(move.payer_count):
        keep_rolled()
        other = Cell.at(move.payers, index).value
        payer = other if _after_tax(move, other) > _after_tax(move, payer) else payer
    return payer


def _after_tax(move: Move, cell: int) -> int:
    return Cell.at(cell).value - move.tax * (cell == move.taxed)


def _affordable(move: Move, most: int) -> int:
    return rule.affordable_effort(most, _after_tax(move, payer_of(move)), move.reserve)


def wound_penalty(fighter: Fighter) -> int:
    body, mind = Cell.at(fighter.body_cell).value, Cell.at(fighter.mind_cell).value
    return rule.wound_penalty(body, fighter.body_track, mind, fighter.mind_track)


def can_draw(move: Move, round_: int) -> bool:
    uses, track, ready = Cell.at(move.power_uses), Cell.at(move.taxed), Cell.at(move.ready)
    return rule.power_is_usable(uses.value, move.tax, track.value, ready.value, round_)


def level_drawn(field: Field, fighter: Fighter, move: Move, card: int) -> int:
    """The level that a card is drawn at. A power's drawbacks are spent, or noted on the fighter."""
    if move.power_uses:
        if not can_draw(move, field.round):
            return 0
        Cell.at(move.power_uses).value -= 1
        Cell.at(move.ready).value = rule.ready_again_in_round(field.round, move.windup)
        fighter.owes_tax, fighter.backfire = move.tax, move.backfires * (card == FACE_CARD)
    return move.level
