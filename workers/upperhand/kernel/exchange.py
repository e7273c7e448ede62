"""One action: two rolls, perhaps a push, the fatigue, and the effect."""

from upperhand.kernel.builds import kept_apart
from upperhand.kernel.draws import FIRST_HANDFUL, ROLLS_WORD, TARGET_WORD, high, low, thrown, word
from upperhand.kernel.field import choose_targets, lower
from upperhand.kernel.landing import deliver
from upperhand.kernel.machine import (
    Ref,
    address_of,
    cell_at,
    effect_at,
    fighter_at,
    fighter_tally_at,
    handful_at,
    move_at,
    path_at,
    script_at,
    wrapping_sum,
)
from upperhand.kernel.records import (
    ACTION_CHOSEN,
    ACTION_ROLLED,
    ADVANTAGE,
    BACKFIRE,
    DAMAGE,
    PUSHED,
    REACTION_CHOSEN,
    REACTION_ROLLED,
    UNPAID,
)
from upperhand.kernel.rolls import choose_move, push, roll
from upperhand.rules import arithmetic as rule


def take_action(field: Ref, actor: Ref, round_stream: int) -> None:
    """Each step is taken from the script if that knows it, which is only so when a trial starts."""
    stream = wrapping_sum(round_stream, actor.stream)
    actor.actions_left = 0
    if field.known < ACTION_CHOSEN:
        chosen, picked = choose_move(field, actor), choose_targets(field, actor, stream)
    else:
        chosen, picked = script_at(field.script).action, script_at(field.script).target
    action, target, drawn = move_at(chosen), fighter_at(picked), word(stream, ROLLS_WORD)
    action.actions += 1
    acted, action_botch = roll_action(field, actor, action, high(drawn))
    answer, is_clash, reacted, reaction_botch = react(field, target, action, low(drawn))
    reaction, margin = move_at(answer), acted - reacted
    if action_botch or reaction_botch:
        margin = rule.margin_of(acted, reacted, action_botch, reaction_botch)
    elif field.may_push and field.known < PUSHED:
        margin = push(actor, target, action, reaction, margin, not (is_clash or field.for_advantage))
    field.known = 0
    settle(field, actor, target, action, reaction, margin, is_clash, stream)


def roll_action(field: Ref, actor: Ref, action: Ref, fraction: int) -> tuple[int, bool]:
    """The score, and whether it is a botch."""
    if field.known < ACTION_ROLLED:
        return roll(field, actor, action, fraction)
    script = script_at(field.script)
    return script.action_score, script.action_botch != 0


def react(field: Ref, target: Ref, action: Ref, fraction: int) -> tuple[int, bool, int, bool]:
    """The target's move, whether it makes a clash, its score, and whether that is a botch."""
    answer, is_clash = target.defenses + action.against, False
    if field.known >= REACTION_CHOSEN:
        answer, is_clash = script_at(field.script).reaction, script_at(field.script).is_clash != 0
    elif field.is_opposed and target.actions_left and action.against == 0:
        own = choose_move(field, target)
        if move_at(own).against == 0:
            answer, is_clash = own, True
    if is_clash:
        target.actions_left = 0
        move_at(answer).clashes += 1
    if field.known < REACTION_ROLLED:
        score, is_botch = roll(field, target, move_at(answer), fraction)
        return answer, is_clash, score, is_botch
    script = script_at(field.script)
    return answer, is_clash, script.reaction_score, script.reaction_botch != 0


def settle(
    field: Ref, actor: Ref, target: Ref, action: Ref, reaction: Ref, margin: int, is_clash: bool, stream: int
) -> None:
    winner, loser, move = actor, target, action
    if (is_clash or field.for_advantage) and margin < 0:
        winner, loser, move, margin = target, actor, reaction, -margin
    # A blow has the strength that its maker had before tiring.
    strength = cell_at(move.strength).value
    if actor.owes or target.owes:
        pay(actor, action.payer, actor.owes)
        pay(target, reaction.payer, target.owes)
        actor.owes = target.owes = 0
    if margin > 0:
        # Under advantage stakes a mere reaction can win too, which is no hit.
        move.hits += is_clash or address_of(winner) == address_of(actor)
        _take_effect(field, winner, loser, move, effect_at(address_of(move)), margin, strength, stream)
    if field.draws_cards and (actor.backfire or target.backfire):
        _backfire(field, actor, action)
        _backfire(field, target, reaction)


def pay(fighter: Ref, cell: int, points: int) -> None:
    if points:
        lower(fighter, cell, points)
        fighter_tally_at(fighter.tally).fatigue += points


def _take_effect(
    field: Ref, winner: Ref, loser: Ref, move: Ref, effect: Ref, margin: int, strength: int, stream: int
) -> None:
    kind, points, least = effect.kind, effect.points, 0
    path = loser.paths + effect.harms
    if not field.draws_cards:
        points += _effect_dice(effect, stream)
    if kind == UNPAID:
        kind, points, least = DAMAGE, rule.unpaid_points(points, winner.left), 1
        pay(winner, address_of(winner), rule.unpaid_fatigue(points))
    if kind == DAMAGE:
        points += effect.adds_margin * margin + rule.attribute_modifier(strength)
        most = margin if field.is_capped else rule.NO_CAP
        points = rule.damage_of(points, path_at(path).armor, least, most)
    elif kind == ADVANTAGE:
        points = margin
    deliver(field, kind, move, winner, loser, path, points)


def _effect_dice(effect: Ref, stream: int) -> int:
    total = thrown(effect.handful, effect.handful_outcomes, low(word(stream, TARGET_WORD)))
    address, half = effect.more_handfuls, FIRST_HANDFUL
    while address:
        half += 1
        handful, drawn = handful_at(address), word(stream, half >> 1)
        total += thrown(handful.totals, handful.outcomes, low(drawn) if half & 1 else high(drawn))
        address = handful.next
    return total


@kept_apart
def _backfire(field: Ref, user: Ref, move: Ref) -> None:
    if user.backfire:
        # Everyone's first path is the one to their body track.
        deliver(field, BACKFIRE, move, user, user, user.paths, user.backfire)
        user.backfire = 0
