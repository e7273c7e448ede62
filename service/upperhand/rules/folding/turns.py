"""Folds the events of a turn: an exchange from its action to its effect, an aid, a pass or a yield."""

from typing import Any

from msgspec.structs import replace

from upperhand.rules.folding.changes import (
    action_used,
    changed,
    landed,
    paid,
    put_out,
    seated,
    spent,
    tired,
    turn_used,
)
from upperhand.schemas.play import events as e
from upperhand.schemas.play.position import Contest, Exchange, ExchangeRoll, Turning


def open_exchange(contest: Contest) -> Exchange:
    if contest.exchange is None:
        raise ValueError(f"no exchange is open at event {contest.version}")
    return contest.exchange


def acted(contest: Contest, event: e.Acted) -> Contest:
    contest, roll = _rolled(contest, event)
    exchange = Exchange(
        action=roll,
        target=contest.seats[event.target],
        actions_used=event.actions_used,
        waiting=tuple([contest.seats[id_] for id_ in event.targets[1:]]) if event.targets else (),
        counter=event.counter,
    )
    if event.counter:
        return replace(contest, phase="reaction", exchange=exchange, counters=contest.counters[1:])
    contest = action_used(contest, roll.seat, event)
    return replace(
        contest, phase="reaction", exchange=exchange, acting=roll.seat if event.actions_left else None
    )


def reacted(contest: Contest, event: e.Reacted) -> Contest:
    contest, bid = _rolled(contest, event)
    if event.clash:
        contest = action_used(contest, bid.seat, event)
    exchange = replace(open_exchange(contest), reaction=bid, clash=event.clash, margin=event.margin or 0)
    return replace(contest, phase="push" if event.may_push else "effect", exchange=exchange)


def pushed(contest: Contest, event: e.Pushed) -> Contest:
    exchange, points = open_exchange(contest), event.points or 0
    part = "action" if contest.seats[event.actor] == exchange.action.seat else "reaction"
    bid: ExchangeRoll = getattr(exchange, part)
    pushed: dict[str, Any] = {
        part: replace(bid, score=bid.score + points, effort=points, effort_from=event.effort_from)
    }
    return replace(contest, phase="effect", exchange=replace(exchange, margin=event.margin, **pushed))


def damage_rolled(contest: Contest, event: e.DamageRolled) -> Contest:
    exchange = replace(open_exchange(contest), damage_given=True)
    is_actor = contest.seats[event.actor] == exchange.action.seat
    part, loser = ("action", exchange.target) if is_actor else ("reaction", exchange.action.seat)
    roll: ExchangeRoll = getattr(exchange, part)
    if event.shown and roll.strike:
        strike = replace(roll.strike, shown=roll.strike.shown | {contest.sheets[loser].id: event.shown})
        changed: dict[str, Any] = {part: replace(roll, strike=strike)}
        exchange = replace(exchange, **changed)
    return replace(contest, exchange=exchange)


def fatigued(contest: Contest, event: e.FatigueSpent) -> Contest:
    exchange, seat = open_exchange(contest), contest.seats[event.actor]
    unspent = exchange.unspent or (contest.fighters[exchange.action.seat], contest.fighters[exchange.target])
    contest = tired(contest, seat, {event.trait or "": event.points or 0})
    return replace(
        contest, phase="effect", exchange=replace(exchange, spends=exchange.spends + 1, unspent=unspent)
    )


def settled(contest: Contest, event: e.Effect) -> Contest:
    """The next target of an area attack, if there is one, answers the same roll."""
    over, following = open_exchange(contest), None
    if over.waiting:
        following = Exchange(
            action=over.action,
            target=over.waiting[0],
            actions_used=over.actions_used,
            answered=over.answered + 1,
            waiting=over.waiting[1:],
        )
    contest = replace(
        landed(contest, event),
        suspended=following or contest.suspended,
        counters=contest.counters + event.counters,
        deferred=contest.deferred + event.deferred,
        paused=event.paused,
    )
    return _resumed(contest)


def _resumed(contest: Contest) -> Contest:
    """What was suspended opens once no counter-blow is left."""
    if contest.counters or not contest.suspended:
        return replace(contest, phase="action", exchange=None)
    return replace(contest, phase="reaction", exchange=contest.suspended, suspended=None)


def aided(contest: Contest, event: e.Aided) -> Contest:
    seat = contest.seats[event.actor]
    if event.check and contest.fighters[seat].next_checks:
        contest = changed(contest, seat, next_skill=None, next_checks=False)
    if event.aid:
        contest = _move_used(contest, seat, event.aid, event.move_ready_in_round)
    if event.power:
        contest = _power_drawn(contest, seat, event.power, event.ready_in_round)
    contest = action_used(tired(spent(contest, seat, event.spent), seat, event.fatigue), seat, event)
    contest = landed(replace(contest, acting=seat if event.actions_left else None), event)
    return replace(contest, deferred=contest.deferred + event.deferred, paused=event.paused)


def turned(contest: Contest, event: e.Turned) -> Contest:
    if event.lapsed:
        return _resumed(replace(contest, counters=contest.counters[1:]))
    assert contest.turning
    was = contest.turning
    started, ended = (tuple(contest.seats[id_] for id_ in ids) for ids in (event.started, event.ended))
    turning = Turning(
        open=tuple([seat for seat in was.open + started if seat not in ended]),
        ended=was.ended + ended,
        reacted=tuple([seat for seat in was.reacted if seat not in started]),
    )
    return landed(replace(contest, turning=turning), event)


def passed(contest: Contest, event: e.Passed) -> Contest:
    return replace(turn_used(contest, contest.seats[event.actor]), paused=event.paused)


def yielded(contest: Contest, event: e.Yielded) -> Contest:
    return put_out(contest, [event.actor], yielded=[event.actor])


def _rolled(contest: Contest, event: e.Rolled) -> tuple[Contest, ExchangeRoll]:
    seat, strike = contest.seats[event.actor], event.attack
    if contest.fighters[seat].hindrance or contest.fighters[seat].next_skill:
        contest = changed(contest, seat, hindrance=0, next_skill=None, next_checks=False)
    if event.spent or event.fired:
        contest = paid(spent(contest, seat, event.spent), event.fired)
    roll = ExchangeRoll(
        seat=seat,
        score=event.score or 0,
        botch=event.botch,
        effort=event.parts.get("effort", 0) if event.parts else 0,
        effort_from=event.effort_from,
        power=event.power,
        strike=strike,
    )
    if strike and strike.name:
        contest = _move_used(contest, seat, strike.name, strike.ready_in_round)
    if event.power:
        contest = _power_drawn(contest, seat, event.power, event.ready_in_round)
    return contest, roll


def _move_used(contest: Contest, seat: int, move: str, ready: int | None) -> Contest:
    """Counts a use of the move, which is `ready` again in that round."""
    fighter = contest.fighters[seat]
    if ready:
        fighter = replace(fighter, moves_ready_in_round=fighter.moves_ready_in_round | {move: ready})
    return seated(contest, seat, replace(fighter, attacks_rolled=_one_more(fighter.attacks_rolled, move)))


def _power_drawn(contest: Contest, seat: int, power: str, ready: int | None) -> Contest:
    fighter = contest.fighters[seat]
    if ready:
        fighter = replace(fighter, powers_ready_in_round=fighter.powers_ready_in_round | {power: ready})
    return seated(contest, seat, replace(fighter, powers_drawn=_one_more(fighter.powers_drawn, power)))


def _one_more(counts: dict[str, int], name: str) -> dict[str, int]:
    return counts | {name: counts.get(name, 0) + 1}
