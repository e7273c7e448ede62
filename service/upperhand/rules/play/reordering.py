"""Changes to the order of turns. A place in a fixed order lasts, and the rest hold for one round."""

from collections.abc import Sequence

from upperhand.rules.d20.live import reordering as d20
from upperhand.rules.play import rounds, seats
from upperhand.rules.play.step import OpenStep
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.commands import ActNow, Delay
from upperhand.schemas.errors import Invalid, WrongMoment
from upperhand.schemas.play.events import Reordered
from upperhand.schemas.play.position import Contest


def place(step: OpenStep, seat: int, score: int) -> None:
    """They go after those who have that score already. Nobody gains or loses a turn in this round."""
    contest = step.contest
    if contest.setup.order != "fixed":
        raise Invalid("only a fixed order keeps a score; send delay or act_now", field="initiative")
    if seat not in contest.order:
        seats.standing_seat(contest, contest.sheets[seat].id, "actor")
    event = Reordered(**step.stamp(), actor=contest.sheets[seat].id, how="placed", initiative=score)
    queue = list(_to_come(contest))
    if seat in queue or (_is_d20(contest) and contest.phase == "initiative"):
        queue = _with_place(contest, queue, seat, score)
    _emit(step, event, queue, _with_place(contest, contest.order, seat, score))


def may_delay(contest: Contest, seat: int) -> bool:
    is_due = contest.phase == "action" and not contest.counters and rounds.has_initiative(contest.setup)
    return is_due and any(not contest.fighters[each].unseen for each in _after(contest, seat))


def _after(contest: Contest, seat: int) -> list[int]:
    """Those who stand, and whose turn in this round is later than one that is yet to come."""
    queue = _to_come(contest)
    later = queue[queue.index(seat) + 1 :] if seat in queue else ()
    return [each for each in later if contest.fighters[each].stands]


def delay(step: OpenStep, command: Delay) -> None:
    contest, queue = step.contest, list(_to_come(step.contest))
    seat = seats.standing_seat(contest, command.actor, "actor")
    _refuse_unless_between_actions(contest)
    if not rounds.has_initiative(contest.setup):
        raise Invalid("in this order anyone may act first; wait, and act later", field="type")
    if seat not in queue:
        why = "has no turn left to put off in this round"
        raise WrongMoment(f"{seats.label(contest, seat)} {why}; wait for the next", field="actor")
    if not (later := _after(contest, seat)):
        raise WrongMoment(f"nobody comes after {seats.label(contest, seat)}; act, or pass", field="actor")
    after = later[-1] if command.after is None else seats.seat_of(contest, command.after, "after")
    if after not in later:
        raise Invalid(f"{seats.label(contest, after)} has no later turn; name someone who has", field="after")
    queue.remove(seat)
    queue.insert(queue.index(after) + 1, seat)
    actor, other = seats.ids(contest, (seat, after))
    event = Reordered(**step.stamp(), actor=actor, how="delayed", after=command.after and other)
    _emit(step, event, queue, contest.order)


def act_now(step: OpenStep, command: ActNow) -> None:
    """A turn in which a move has been made is finished first."""
    contest, queue = step.contest, _to_come(step.contest)
    seat = seats.standing_seat(contest, command.actor, "actor")
    _refuse_unless_between_actions(contest)
    if seat == _under_way(contest):
        raise WrongMoment(f"the turn of {seats.label(contest, seat)} is not over; finish it", field="actor")
    if _is_d20(contest) and seat not in contest.order:
        raise WrongMoment(
            f"{seats.label(contest, seat)} has no initiative yet; give one with adjust", field="actor"
        )
    is_free = not rounds.has_initiative(contest.setup)
    if is_free and _under_way(contest) is not None:
        raise WrongMoment("someone is in the middle of a turn; finish that first", field="type")
    event = Reordered(**step.stamp(), actor=contest.sheets[seat].id, how="next", extra=seat not in queue)
    event.acting = event.actor if is_free else None
    _emit(step, event, [seat, *(each for each in queue if each != seat)], contest.order)


def _is_d20(contest: Contest) -> bool:
    return rules_of(contest.setup).has_stat_blocks


def _refuse_unless_between_actions(contest: Contest) -> None:
    if contest.phase != "action" or contest.counters:
        what = "initiative is awaited" if contest.phase == "initiative" else "an exchange is open"
        raise WrongMoment(f"{what}; finish that first", field="type")


def _under_way(contest: Contest) -> int | None:
    """Whoever has made a move in a turn that is not over."""
    if turn := contest.turn:
        is_held = turn.stage in ("acting", "legendary") and not d20.is_unspent(turn)
        return contest.order[turn.place] if is_held else None
    acting = contest.acting
    return acting if acting is not None and contest.fighters[acting].actions_used else None


def _to_come(contest: Contest) -> tuple[int, ...]:
    if _is_d20(contest):
        return d20.to_come(contest)
    return tuple(seat for seat in contest.turns if seat != _under_way(contest))


def _with_place(contest: Contest, listed: Sequence[int], seat: int, score: int) -> list[int]:
    def score_of(each: int) -> int:
        return d20.score_of(contest, each) if _is_d20(contest) else contest.fighters[each].initiative or 0

    others = [each for each in listed if each != seat]
    lower = (index for index, each in enumerate(others) if each in contest.order and score_of(each) < score)
    others.insert(next(lower, len(others)), seat)
    return others


def _emit(step: OpenStep, event: Reordered, queue: Sequence[int], order: Sequence[int]) -> None:
    contest = step.contest
    if _is_d20(contest):
        d20.fill_in(event, contest, queue)
    else:
        first = [] if (acting := _under_way(contest)) is None else [acting]
        event.order, event.turns = seats.ids(contest, order), seats.ids(contest, [*first, *queue])
        event.acting = event.turns[0] if first else event.acting
    step.emit(event)
