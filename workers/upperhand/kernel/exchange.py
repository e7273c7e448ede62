"""One exchange: two rolls, perhaps a push, the fatigue, and the effect."""

from typing import NamedTuple

from upperhand.kernel.compiling import inlined
from upperhand.kernel.draws import (
    FIRST_HANDFUL,
    ROLLS_WORD,
    TARGET_WORD,
    high,
    low,
    thrown,
    turn_stream,
    word,
)
from upperhand.kernel.field import choose_target, land, lower
from upperhand.kernel.tables import (
    ACTION_CHOSEN,
    ADVANTAGE,
    BACKFIRE,
    HINDRANCE,
    PUSHED,
    REACTION_CHOSEN,
    UNPAID,
    Arena,
    Row,
    Terms,
)
from upperhand.rules import arithmetic as rule
from upperhand.rules.cards import FACE_CARD

# Every contestant's first path is the one to their body track, where a backfire lands.
BODY_PATH = 0


class Bid(NamedTuple):
    """`cost` is effort or tax, still to be paid."""

    score: int
    botch: bool
    cost: int
    backfire: int


@inlined
def play_turn(arena: Arena, terms: Terms, actor: int, round_: int, round_stream: int) -> None:
    stream = turn_stream(round_stream, arena.seats[actor].seat)
    target = choose_target(arena, actor, stream)
    action = arena.moves[_usual_move(arena, terms, actor, round_)]
    answer, is_clash = _answer(arena, terms, target, action, round_)
    reaction = arena.moves[answer]
    if terms.is_opposed:
        arena.fighters[actor].has_turn = 0
    drawn = word(stream, ROLLS_WORD)
    acted = _roll(arena, terms, actor, action, high(drawn), round_)
    reacted = _roll(arena, terms, target, reaction, low(drawn), round_)
    if terms.effort_after:
        acted, reacted = _push(arena, terms, action, reaction, acted, reacted, is_clash)
    _settle(arena, terms, actor, target, action, reaction, acted, reacted, is_clash, stream)


@inlined
def play_script(arena: Arena, terms: Terms, round_: int, round_stream: int) -> None:
    """Finish the exchange that was open, or forced, at the start."""
    script = arena.script[0]
    actor, target, action = script.actor, script.target, arena.moves[script.action]
    stream = turn_stream(round_stream, arena.seats[actor].seat)
    drawn = word(stream, ROLLS_WORD)
    arena.fighters[actor].has_turn = 0
    acted = Bid(
        script.action_score + 0, script.action_botch != 0, script.action_cost + 0, script.action_backfire + 0
    )
    reacted = Bid(
        script.reaction_score + 0,
        script.reaction_botch != 0,
        script.reaction_cost + 0,
        script.reaction_backfire + 0,
    )
    if script.stage == ACTION_CHOSEN:
        acted = _roll(arena, terms, actor, action, high(drawn), round_)
    answer, is_clash = script.reaction + 0, script.is_clash != 0
    if script.stage < REACTION_CHOSEN:
        answer, is_clash = _answer(arena, terms, target, action, round_)
    elif is_clash:
        arena.fighters[target].has_turn = 0
    reaction = arena.moves[answer]
    if script.stage <= REACTION_CHOSEN:
        reacted = _roll(arena, terms, target, reaction, low(drawn), round_)
    if terms.effort_after and script.stage < PUSHED:
        acted, reacted = _push(arena, terms, action, reaction, acted, reacted, is_clash)
    _settle(arena, terms, actor, target, action, reaction, acted, reacted, is_clash, stream)


@inlined
def wound_penalty(arena: Arena, who: int) -> int:
    seat, cells = arena.seats[who], arena.cells
    return rule.wound_penalty(cells[seat.body_cell], seat.body_track, cells[seat.mind_cell], seat.mind_track)


@inlined
def _usual_move(arena: Arena, terms: Terms, who: int, round_: int) -> int:
    """The first usable attack. A contestant's last move is never limited."""
    index: int = arena.seats[who].first_move + 0
    while arena.moves[low(index)].is_limited:
        move = arena.moves[low(index)]
        if arena.cells[move.uses_cell] > 0 and not (
            terms.is_cards and move.is_power and not _can_draw(arena, move, round_)
        ):
            break
        index += 1
    return low(index)


@inlined
def _can_draw(arena: Arena, move: Row, round_: int) -> bool:
    cells = arena.cells
    return rule.power_is_usable(
        cells[move.power_uses_cell], move.tax, cells[move.payer_cell], cells[move.ready_cell], round_
    )


@inlined
def _answer(arena: Arena, terms: Terms, target: int, action: Row, round_: int) -> tuple[int, bool]:
    """The target's move, and whether it makes a clash, which uses their turn."""
    if terms.is_opposed and arena.fighters[target].has_turn and action.against == 0:
        own = _usual_move(arena, terms, target, round_)
        if arena.moves[own].against == 0:
            arena.fighters[target].has_turn = 0
            return own, True
    return low(arena.seats[target].defenses + action.against), False


@inlined
def _roll(arena: Arena, terms: Terms, who: int, move: Row, fraction: int, round_: int) -> Bid:
    cells, fighter = arena.cells, arena.fighters[who]
    hindrance, fighter.hindrance = fighter.hindrance, 0
    shown = thrown(arena.sums, move.die, move.die_outcomes, fraction)
    if move.is_limited:
        cells[move.uses_cell] -= 1
    if not terms.is_cards:
        attribute, effort = cells[move.attribute_cell], 0
        if terms.effort_before and move.effort:
            effort = rule.affordable_effort(move.effort, cells[move.payer_cell], move.reserve)
        score = shown + cells[move.skill_cell] + rule.attribute_modifier(attribute) + effort + move.bonus
        return Bid(score - hindrance, attribute == 0, effort, 0)

    score = rule.card_adjustment(move.bonus, hindrance, wound_penalty(arena, who)) - shown
    botch = shown == FACE_CARD
    if not move.is_power:
        return Bid(score + move.level, botch, 0, 0)
    if not _can_draw(arena, move, round_):
        return Bid(score, botch, 0, 0)
    cells[move.power_uses_cell] -= 1
    cells[move.ready_cell] = rule.ready_again_in_round(round_, move.windup)
    return Bid(score + move.level, botch, move.tax + 0, move.backfire * botch)


@inlined
def _push(
    arena: Arena, terms: Terms, action: Row, reaction: Row, acted: Bid, reacted: Bid, is_clash: bool
) -> tuple[Bid, Bid]:
    if acted.botch or reacted.botch or not (action.effort or reaction.effort):
        return acted, reacted
    margin = acted.score - reacted.score
    only_defends = not (is_clash or terms.for_advantage)
    by_actor = rule.push_points(-margin, False, _affordable(arena, action)) * (margin <= 0)
    by_target = rule.push_points(margin, only_defends, _affordable(arena, reaction)) * (margin > 0)
    return Bid(acted.score + by_actor, False, by_actor, 0), Bid(
        reacted.score + by_target, False, by_target, 0
    )


@inlined
def _affordable(arena: Arena, move: Row) -> int:
    return rule.affordable_effort(move.effort, arena.cells[move.payer_cell], move.reserve)


@inlined
def _settle(
    arena: Arena,
    terms: Terms,
    actor: int,
    target: int,
    action: Row,
    reaction: Row,
    acted: Bid,
    reacted: Bid,
    is_clash: bool,
    stream: int,
) -> None:
    margin = rule.margin_of(acted.score, reacted.score, acted.botch, reacted.botch)
    winner, loser, move = actor, target, action
    if (is_clash or terms.for_advantage) and margin < 0:
        winner, loser, move, margin = target, actor, reaction, -margin
    strength = arena.cells[move.strength_cell]
    if acted.cost | reacted.cost:
        _pay(arena, actor, action.payer_cell, acted.cost)
        _pay(arena, target, reaction.payer_cell, reacted.cost)
    if margin > 0:
        points = _points(arena, terms, winner, loser, move, margin, strength, stream)
        _deliver(arena, terms, move.kind, winner, loser, move.harms, points)
    if acted.backfire | reacted.backfire:
        for who, points in ((actor, acted.backfire), (target, reacted.backfire)):
            _deliver(arena, terms, BACKFIRE, who, who, BODY_PATH, points)


@inlined
def _pay(arena: Arena, who: int, cell: int, points: int) -> None:
    lower(arena, who, cell, points)
    arena.seats[who].fatigue += points


@inlined
def _points(
    arena: Arena, terms: Terms, winner: int, loser: int, move: Row, margin: int, strength: int, stream: int
) -> int:
    """The advantage, hindrance or damage that a winning move brings."""
    if move.kind == ADVANTAGE:
        return margin
    points = move.points + 0
    if move.kind == UNPAID:
        points = rule.unpaid_points(points, arena.cells[winner])
        _pay(arena, winner, winner, rule.unpaid_fatigue(points))
    elif not terms.is_cards:
        points += thrown(arena.sums, move.handful, move.handful_outcomes, low(word(stream, TARGET_WORD)))
        for index in range(move.more_handfuls, move.more_handfuls_end):
            half = FIRST_HANDFUL + 1 + index - move.more_handfuls
            drawn, handful = word(stream, half >> 1), arena.handfuls[index]
            points += thrown(
                arena.sums, handful.sums, handful.outcomes, low(drawn) if half & 1 else high(drawn)
            )
    if move.kind == HINDRANCE:
        return int(points)
    points += move.margin_weight * margin + rule.attribute_modifier(strength)
    armor = move.armor_weight * arena.paths[arena.seats[loser].paths + move.harms].armor
    return rule.damage_of(points, armor, int(move.kind == UNPAID), margin if terms.is_capped else rule.NO_CAP)


@inlined
def _deliver(arena: Arena, terms: Terms, kind: int, by: int, to: int, harms: int, points: int) -> None:
    if not terms.is_simultaneous:
        land(arena, kind, by, to, harms, points)
        return
    field = arena.field[0]
    impact = arena.deferred[field.deferred_end]
    impact.kind, impact.by, impact.to, impact.harms, impact.points = kind, by, to, harms, points
    field.deferred_end += 1
