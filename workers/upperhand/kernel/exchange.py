"""One exchange: two rolls, perhaps a push, the fatigue, and the effect."""

from upperhand.kernel.compiling import inlined
from upperhand.kernel.draws import FIRST_HANDFUL, ROLLS_WORD, TARGET_WORD, high, low, thrown, word
from upperhand.kernel.field import choose_target, land, lower
from upperhand.kernel.machine import (
    Ref,
    address_of,
    cell_at,
    fighter_at,
    fighter_tally_at,
    handful_at,
    impact_at,
    move_at,
    path_at,
    script_at,
    wrapping_sum,
)
from upperhand.kernel.records import (
    ACTION_CHOSEN,
    ADVANTAGE,
    BACKFIRE,
    DAMAGE,
    HINDRANCE,
    IMPACT,
    PUSHED,
    REACTION_CHOSEN,
)
from upperhand.kernel.rolls import answer, push, roll, usual_move
from upperhand.rules import arithmetic as rule

IMPACT_BYTES = IMPACT.itemsize


@inlined
def play_turn(is_cards: bool, field: Ref, actor: Ref, round_: int, round_stream: int) -> None:
    stream = wrapping_sum(round_stream, actor.stream)
    target = fighter_at(choose_target(field, actor, stream))
    actor.turn_used_in = round_
    drawn = word(stream, ROLLS_WORD)
    action = move_at(usual_move(is_cards, actor, round_))
    acted, action_botch = roll(is_cards, actor, action, high(drawn), round_)
    answered, is_clash = answer(is_cards, field, target, action, round_)
    reaction = move_at(answered)
    reacted, reaction_botch = roll(is_cards, target, reaction, low(drawn), round_)
    margin = acted - reacted
    if action_botch or reaction_botch:
        margin = rule.margin_of(acted, reacted, action_botch, reaction_botch)
    elif not is_cards and field.may_push:
        margin = push(actor, target, action, reaction, margin, not (is_clash or field.for_advantage))
    _settle(is_cards, field, actor, target, action, reaction, margin, is_clash, stream)


@inlined
def play_script(is_cards: bool, field: Ref, round_: int, round_stream: int) -> None:
    """Finish the exchange that was open, or forced, at the start."""
    script = script_at(field.script)
    actor, target, action = fighter_at(script.actor), fighter_at(script.target), move_at(script.action)
    stream = wrapping_sum(round_stream, actor.stream)
    actor.turn_used_in = round_
    drawn = word(stream, ROLLS_WORD)
    acted, action_botch = script.action_score, script.action_botch != 0
    if script.stage == ACTION_CHOSEN:
        acted, action_botch = roll(is_cards, actor, action, high(drawn), round_)
    answered, is_clash = script.reaction, script.is_clash != 0
    if script.stage < REACTION_CHOSEN:
        answered, is_clash = answer(is_cards, field, target, action, round_)
    elif is_clash:
        target.turn_used_in = round_
    reaction = move_at(answered)
    reacted, reaction_botch = script.reaction_score, script.reaction_botch != 0
    if script.stage <= REACTION_CHOSEN:
        reacted, reaction_botch = roll(is_cards, target, reaction, low(drawn), round_)
    margin = rule.margin_of(acted, reacted, action_botch, reaction_botch)
    if field.may_push and script.stage < PUSHED and not (action_botch or reaction_botch):
        margin = push(actor, target, action, reaction, margin, not (is_clash or field.for_advantage))
    _settle(is_cards, field, actor, target, action, reaction, margin, is_clash, stream)


@inlined
def _settle(
    is_cards: bool,
    field: Ref,
    actor: Ref,
    target: Ref,
    action: Ref,
    reaction: Ref,
    margin: int,
    is_clash: bool,
    stream: int,
) -> None:
    winner, loser, move = actor, target, action
    if (is_clash or field.for_advantage) and margin < 0:
        winner, loser, move, margin = target, actor, reaction, -margin
    strength = cell_at(move.strength).value
    if actor.owes | target.owes:
        _pay(actor, action.payer, actor.owes)
        _pay(target, reaction.payer, target.owes)
        actor.owes = target.owes = 0
    if margin > 0:
        _win(is_cards, field, winner, loser, move, margin, strength, stream)
    if is_cards and actor.backfire | target.backfire:
        for user in (actor, target):
            # Everyone's first path is the one to their body track.
            _deliver(field, BACKFIRE, user, user, path_at(user.paths), user.backfire)
            user.backfire = 0


@inlined
def _pay(fighter: Ref, cell: int, points: int) -> None:
    if points:
        lower(fighter, cell, points)
        fighter_tally_at(fighter.tally).fatigue += points


@inlined
def _win(
    is_cards: bool,
    field: Ref,
    winner: Ref,
    loser: Ref,
    move: Ref,
    margin: int,
    strength: int,
    stream: int,
) -> None:
    points, least, path = move.points, 0, path_at(loser.paths + move.harms)
    if not is_cards:
        points += _damage_dice(move, stream)
    if move.kind != DAMAGE:
        if move.kind == ADVANTAGE:
            _deliver(field, ADVANTAGE, winner, loser, path, margin)
            return
        if move.kind == HINDRANCE:
            _deliver(field, HINDRANCE, winner, loser, path, points)
            return
        points, least = rule.unpaid_points(points, winner.left), 1
        _pay(winner, address_of(winner), rule.unpaid_fatigue(points))
    points += move.adds_margin * margin + rule.attribute_modifier(strength)
    damage = rule.damage_of(points, path.armor, least, margin if field.is_capped else rule.NO_CAP)
    _deliver(field, DAMAGE, winner, loser, path, damage)


@inlined
def _damage_dice(move: Ref, stream: int) -> int:
    total = thrown(move.handful, move.handful_outcomes, low(word(stream, TARGET_WORD)))
    address, half = move.more_handfuls, FIRST_HANDFUL
    while address:
        half += 1
        handful, drawn = handful_at(address), word(stream, half >> 1)
        total += thrown(handful.totals, handful.outcomes, low(drawn) if half & 1 else high(drawn))
        address = handful.next
    return total


@inlined
def _deliver(field: Ref, kind: int, by: Ref, to: Ref, path: Ref, points: int) -> None:
    if not field.is_simultaneous:
        land(field, kind, by, to, path, points)
        return
    impact = impact_at(field.deferred_end)
    impact.kind, impact.points = kind, points
    impact.by, impact.to, impact.path = address_of(by), address_of(to), address_of(path)
    field.deferred_end += IMPACT_BYTES
