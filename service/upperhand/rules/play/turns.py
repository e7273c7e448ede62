"""Turns start and end between actions.

Everyone who has arrived has one start and one end in each round, so that a condition can end on the turn of
someone who is surprised, has lost the initiative or is out.
"""

from collections.abc import Iterable, Iterator
from typing import Literal

from upperhand.rules.abilities.survey import AnyCondition, Survey
from upperhand.rules.evolve import evolve
from upperhand.rules.play import abilities, moves, rounds, seats
from upperhand.rules.play.step import OpenStep
from upperhand.schemas.play.events import Turned
from upperhand.schemas.play.position import Contest, Impact, Turning
from upperhand.schemas.setup.setups import Contestant

Edge = Literal["turn_start", "turn_end"]


def following(
    contest: Contest, sheets: Iterable[Contestant], given: Iterable[AnyCondition]
) -> Turning | None:
    """Where the turns stand, if these newcomers or conditions are the first to depend on that."""
    if contest.turning or not Survey(sheets, given).needs_turns:
        return None
    if contest.phase == "initiative":
        return Turning()
    exchange = contest.exchange
    if counter := (exchange and exchange.counter) or next(iter(contest.counters), None):
        acting: tuple[int, ...] = (contest.seats[counter.turn],)
    else:
        acting = (exchange.action.seat,) if exchange else moves.free_to_act(contest)
    begun = acting if rounds.has_initiative(contest.setup) else {*acting, *contest.turns}
    over = (seat for seat in _present(contest) if seat not in contest.turns and seat not in begun)
    return Turning(open=tuple(sorted(begun)), ended=tuple(over))


def is_due(contest: Contest) -> bool:
    if not contest.turning or contest.phase != "action" or seats.is_decided(contest):
        return False
    return bool(_next_edge(contest))


def play_due(step: OpenStep) -> None:
    # One event holds all up to the first at which an ability fires.
    event, contest = Turned(**step.stamp(), landed=(), out=()), step.contest
    while not event.fired and (due := _next_edge(contest)):
        seat, edge = due
        one, ids = Turned(**step.stamp(), landed=(), out=()), (contest.sheets[seat].id,)
        one.started, one.ended = (ids, ()) if edge == "turn_start" else ((), ids)
        event.started, event.ended = event.started + one.started, event.ended + one.ended
        if contest.fighters[seat].out and ids[0] not in event.idle:
            event.idle += ids
        firing = abilities.Firing(step, evolve(contest, one))
        if edge == "turn_end":
            firing.land_rows(edge, abilities.Occasion(seat))
        firing.deliver(list(_ending(firing.contest, ids[0], edge)))
        if edge == "turn_start":
            firing.land_rows(edge, abilities.Occasion(seat))
        firing.add_to(event)
        contest = firing.contest
    step.emit(event)


def _present(contest: Contest) -> list[int]:
    return [seat for seat, each in enumerate(contest.fighters) if not each.absent]


def _next_edge(contest: Contest) -> tuple[int, Edge] | None:
    """Where the order is free, all turns start together. Whoever has no turn has its edges last."""
    assert contest.turning
    turning = contest.turning
    if over := set(turning.open).difference(contest.turns):
        return min(over), "turn_end"
    is_queued = contest.turns and rounds.has_initiative(contest.setup)
    due = set(moves.free_to_act(contest) if is_queued else _present(contest))
    due.difference_update(turning.open, turning.ended)
    return (min(due), "turn_start") if due else None


def _ending(contest: Contest, whose: str, edge: Edge) -> Iterator[Impact]:
    for sheet, fighter in zip(contest.sheets, contest.fighters, strict=True):
        for held in fighter.conditions:
            timer = {f"own_{edge}": sheet.id, f"source_{edge}": held.source}.get(held.ends or "")
            if timer == whose and (held.until or 0) <= contest.round:
                yield Impact(kind="cure", by=sheet.id, to=sheet.id, cured=held.name)
