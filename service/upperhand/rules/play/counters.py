"""Counter-blows. One interrupts the action that earned it, which goes on afterwards."""

from upperhand.rules.abilities.survey import attack_named
from upperhand.rules.play import abilities, moves, rolls, seats, tactics
from upperhand.rules.play.step import OpenStep
from upperhand.schemas.play.events import Turned
from upperhand.schemas.play.position import Contest, Counterblow


def is_due(contest: Contest) -> bool:
    """Whether the next is to be made, or to lapse. An interrupted action is finished whatever happens."""
    if not contest.counters or contest.phase != "action":
        return False
    return contest.suspended is not None or not seats.is_decided(contest)


def awaited(contest: Contest) -> Counterblow | None:
    """The one that is due, if a person is to roll it."""
    if not (is_due(contest) and _is_possible(contest)):
        return None
    counter = contest.counters[0]
    fighter = contest.fighters[contest.seats[counter.by]]
    return counter if fighter.control == fighter.reacts == "manual" else None


def play(step: OpenStep) -> None:
    contest, counter = step.contest, step.contest.counters[0]
    if not _is_possible(contest):
        _lapse(step)
        return
    seat = contest.seats[counter.by]
    intent = moves.attack_intent(contest, seat, attack_named(contest.sheets[seat], counter.attack))
    rolls.act(step, tactics.with_effort(contest, intent), contest.seats[counter.to], None)


def decline(step: OpenStep, actor: str | None) -> None:
    contest = step.contest
    moves.must_be(contest, contest.seats[contest.counters[0].by], actor, "strike back")
    _lapse(step)


def _is_possible(contest: Contest) -> bool:
    counter = contest.counters[0]
    return abilities.can_counter(
        contest, contest.seats[counter.by], counter.attack, contest.seats[counter.to]
    )


def _lapse(step: OpenStep) -> None:
    step.emit(Turned(**step.stamp(), landed=(), out=(), lapsed=step.contest.counters[0].by))
