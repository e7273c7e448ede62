"""One action: an attack, with an exchange for each of its targets, or an aid."""

from upperhand.kernel.compiled.abilities import after_attack
from upperhand.kernel.compiled.draws import ROLLS_WORD, SECOND_ROLLS_WORD, advance, high, low, shown_by, word
from upperhand.kernel.compiled.effects import backfire, pay, take_effect
from upperhand.kernel.compiled.field import put_out, staged
from upperhand.kernel.compiled.rolls import (
    as_rolled,
    level_drawn,
    push,
    roll,
    strength_of,
    use_up,
    wound_penalty,
)
from upperhand.kernel.compiled.sums import adjusted, sum_up
from upperhand.kernel.compiled.tactics import against, choose_move
from upperhand.kernel.compiled.targets import choose_targets
from upperhand.kernel.compiler.builds import kept_apart
from upperhand.kernel.compiler.machine import address_of, wrapping_sum
from upperhand.kernel.layout import Cell
from upperhand.kernel.records import (
    ACTION_CHOSEN,
    ACTION_ROLLED,
    AID,
    FLED,
    FLEE,
    GRAZE,
    PUSHED,
    REACTION_CHOSEN,
    REACTION_ROLLED,
    STANDING,
    Counter,
    Field,
    Fighter,
    Interval,
    Move,
    Script,
)
from upperhand.rules import arithmetic as rule
from upperhand.rules.luck.chance import COUNTER_ACTIONS, PLACES_PER_ACTION, PLACES_PER_TARGET


def take_action(field: Field, actor: Fighter, round_stream: int) -> None:
    """Each step is taken from the script if that knows it, which is only so when a trial starts."""
    stream, counter, resumed = wrapping_sum(round_stream, actor.stream), 0, 0
    used = actor.more_actions + 1 - actor.actions_left
    interval = Interval.at(field.interval)
    if field.has_abilities:
        counter = interval.countering
        resumed = 0 if counter else interval.suspended
        if not (counter or resumed):
            interval.turn, interval.actions_used = address_of(actor), used
    if counter:
        stream = _counter_stream(Counter.at(counter), round_stream)
    elif resumed:
        stream = advance(stream, interval.actions_used * PLACES_PER_ACTION)
    else:
        stream = advance(stream, used * PLACES_PER_ACTION) if field.has_tactics else stream
        actor.actions_left -= 1
        # An ability may have put them out in the midst of the script's area attack.
        if field.has_abilities and actor.status != STANDING:
            actor.actions_left = 0
    targets = field.picked
    if resumed:
        action, targets = Move.at(resumed), interval.suspended_targets
        target = Fighter.at(Cell.at(targets, interval.answered).value)
    elif counter and not field.known:
        action, target = (
            Move.at(as_rolled(actor, staged(field, Counter.at(counter).move))),
            Fighter.at(Counter.at(counter).to),
        )
    elif field.known < ACTION_CHOSEN:
        action = Move.at(as_rolled(actor, choose_move(field, actor, 0)))
        if action.role >= FLEE:
            _give_up(field, actor, action)
            return
        target = Fighter.at(choose_targets(field, actor, action, stream))
        if action.better:
            action = Move.at(as_rolled(actor, against(field, action, target)))
    else:
        action, targets = Move.at(Script.at(field.script).action), field.given_targets
        target = Fighter.at(Cell.at(targets, 0).value)
    if action.role == AID:
        _give_aid(field, actor, action, targets, stream)
        return

    if resumed:
        acted, action_botch = interval.suspended_score, interval.suspended_botch != 0
        strength, answered = interval.suspended_strength, interval.answered
        actor.backfire, field.picks = interval.suspended_backfire, interval.suspended_picks
        interval.suspended = 0
        action.further += 1
    else:
        action.actions += 1
        acted, action_botch = roll_action(field, actor, target, action, stream)
        # A blow has the strength that its maker had before tiring.
        strength, answered = strength_of(action), 0
    while True:
        answered += 1
        is_last = not action.is_area or answered == field.picks
        own_stream = _stream_of(action, target, stream)
        answer, is_clash, reacted, reaction_botch = react(field, actor, target, action, own_stream)
        reaction, margin = Move.at(answer), acted - reacted
        if action_botch or reaction_botch:
            margin = rule.margin_of(acted, reacted, action_botch, reaction_botch)
        elif field.may_push and field.known < PUSHED:
            margin = push(actor, target, action, reaction, margin, not (is_clash or field.for_advantage))
        field.known = 0
        settle(field, actor, target, action, reaction, margin, is_clash, is_last, strength, own_stream)
        if is_last:
            return
        if field.has_abilities and interval.next_counter < interval.counters_end:
            interval.suspended, interval.answered = address_of(action), answered
            interval.suspended_score, interval.suspended_botch = acted, int(action_botch)
            interval.suspended_targets, interval.suspended_picks = targets, field.picks
            interval.suspended_strength, interval.suspended_backfire = strength, actor.backfire
            actor.backfire = 0
            return
        action.further += 1
        target = Fighter.at(Cell.at(targets, answered).value)


def _counter_stream(counter: Counter, round_stream: int) -> int:
    places = (COUNTER_ACTIONS + counter.actions_used) * PLACES_PER_ACTION
    stream = wrapping_sum(round_stream, Fighter.at(counter.turn).stream)
    return advance(stream, places + Fighter.at(counter.by).seat * PLACES_PER_TARGET)


def _stream_of(move: Move, target: Fighter, stream: int) -> int:
    """Where the draws lie that concern one target."""
    return advance(stream, target.seat * PLACES_PER_TARGET) if move.is_area else stream


def _give_up(field: Field, actor: Fighter, move: Move) -> None:
    """The rest of the turn, or the contest."""
    actor.actions_left = 0
    if move.role == FLEE:
        actor.status = FLED
        put_out(field, actor)


def roll_action(field: Field, actor: Fighter, target: Fighter, action: Move, stream: int) -> tuple[int, bool]:
    """The score, and whether it is a botch."""
    if field.known < ACTION_ROLLED:
        first, second = high(word(stream, ROLLS_WORD)), high(word(stream, SECOND_ROLLS_WORD))
        return roll(field, actor, action, first, second, target, action)
    script = Script.at(field.script)
    return script.action_score, script.action_botch != 0


def react(
    field: Field, actor: Fighter, target: Fighter, action: Move, stream: int
) -> tuple[int, bool, int, bool]:
    """The target's move, whether it makes a clash, its score, and whether that is a botch."""
    answer, is_clash = target.defenses + action.against, False
    if field.known >= REACTION_CHOSEN:
        script = Script.at(field.script)
        answer, is_clash = script.reaction, script.is_clash != 0
        if field.known >= REACTION_ROLLED:
            Move.at(answer).clashes += is_clash
            return answer, is_clash, script.reaction_score, script.reaction_botch != 0
    elif field.is_opposed and target.actions_left and not (action.never_clashes or target.stuns):
        own = choose_move(field, target, address_of(actor))
        if not Move.at(own).never_clashes:
            answer, is_clash = against(field, Move.at(own), actor), True
    answer = as_rolled(target, answer)
    if is_clash:
        target.actions_left -= 1
        Move.at(answer).clashes += 1
    attack = Move.at(answer) if is_clash else action
    first, second = low(word(stream, ROLLS_WORD)), low(word(stream, SECOND_ROLLS_WORD))
    score, is_botch = roll(field, target, Move.at(answer), first, second, actor, attack)
    return answer, is_clash, score, is_botch


def settle(
    field: Field,
    actor: Fighter,
    target: Fighter,
    action: Move,
    reaction: Move,
    margin: int,
    is_clash: bool,
    is_last: bool,
    strength: int,
    stream: int,
) -> None:
    winner, loser, move, is_hit = actor, target, action, True
    if (is_clash or field.for_advantage) and margin < 0:
        winner, loser, move, margin, is_hit = target, actor, reaction, -margin, is_clash
        strength = strength_of(reaction)
    if actor.owes | target.owes | actor.owes_tax | target.owes_tax:
        pay(actor, action)
        pay(target, reaction)
    has_won, percent, damage = margin > 0, 100, 0
    lands = has_won
    if field.has_abilities and action.can_graze and not (has_won or is_clash):
        lands, margin = sum_up(field, GRAZE, actor, target, action.rows, action.facts, 0), 0
        percent = adjusted(field, percent) if lands else percent
    if lands:
        move.hits += is_hit & has_won
        damage = take_effect(field, winner, loser, move, margin, strength, stream, percent)
    if actor.backfire and is_last:
        backfire(field, actor, action)
    if target.backfire:
        backfire(field, target, reaction)
    if field.has_abilities:
        is_actors = address_of(winner) == address_of(actor)
        after_attack(field, actor, target, action, has_won & is_actors, damage * is_actors)
        if is_clash:
            after_attack(field, target, actor, reaction, has_won and not is_actors, damage * (not is_actors))


@kept_apart
def _give_aid(field: Field, actor: Fighter, aid: Move, targets: int, stream: int) -> None:
    aid.aids += 1
    field.known = 0
    use_up(field, actor, aid)
    works = not aid.has_check or _check(field, actor, aid, high(word(stream, ROLLS_WORD)))
    pay(actor, aid)
    if works:
        aid.hits += 1
        for index in range(field.picks):
            target = Fighter.at(Cell.at(targets, index).value)
            take_effect(field, actor, target, aid, 0, 0, _stream_of(aid, target, stream), 100)
    if actor.backfire:
        backfire(field, actor, aid)


def _check(field: Field, actor: Fighter, aid: Move, fraction: int) -> bool:
    if aid.takes_next_skill:
        actor.has_next_skill = 0
    shown = shown_by(field, aid, fraction)
    if field.draws_cards:
        level = level_drawn(field, actor, aid, shown)
        return shown <= rule.card_check_target(level, aid.modifier, wound_penalty(actor))
    attribute = Cell.at(aid.attribute).value
    return bool(
        attribute > 0 and shown < rule.check_target(attribute, Cell.at(aid.skill).value, aid.modifier)
    )
