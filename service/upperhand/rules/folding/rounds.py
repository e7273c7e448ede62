"""Folds the events that begin and end a round or the contest."""

from msgspec.structs import replace

from upperhand.rules.folding.changes import changed, entered, landed, put_out, turn_used, with_conditions
from upperhand.schemas.play import events as e
from upperhand.schemas.play.position import Contest


def started(event: e.ContestStarted) -> Contest:
    contest = Contest(
        version=event.seq,
        setup=event.setup,
        commitment=event.commitment or "",
        round=event.round,
        phase="initiative",
        advantage=tuple(side.head_start for side in event.setup.sides),
        teams=event.teams,
        fighters=(),
        sheets=(),
        side_of=(),
        seats={},
    )
    for index, side in enumerate(event.setup.sides):
        contest = entered(contest, index, side.contestants, event)
    return _with_turns(put_out(contest, event.out), event.turns)


def initiative_entered(contest: Contest, event: e.InitiativeEntered) -> Contest:
    return replace(contest, entered=contest.entered | event.rolls)


def initiative_rolled(contest: Contest, event: e.InitiativeRolled) -> Contest:
    if contest.setup.order == "fixed":
        contest = replace(contest, order=tuple(contest.seats[id_] for id_ in event.order))
        for roll in event.rolls:
            contest = changed(contest, contest.seats[roll.actor], initiative=roll.score)
    return _with_turns(replace(contest, entered={}, teams=event.teams), event.turns)


def reordered(contest: Contest, event: e.Reordered) -> Contest:
    if event.initiative is not None and not event.tracked:
        contest = changed(contest, contest.seats[event.actor], initiative=event.initiative)
    for id_, tracked in event.tracked.items():
        contest = changed(contest, contest.seats[id_], tracked=tracked)
    return replace(
        contest,
        order=tuple(contest.seats[id_] for id_ in event.order),
        turns=tuple(contest.seats[id_] for id_ in event.turns),
        acting=None if event.acting is None else contest.seats[event.acting],
        turn=event.turn,
        extra_turns=contest.extra_turns + event.extra,
        entered={id_: roll for id_, roll in contest.entered.items() if id_ != event.actor},
    )


def round_ended(contest: Contest, event: e.RoundEnded) -> Contest:
    contest = landed(contest, event)
    for id_, expired in event.expired.items():
        contest = with_conditions(contest, contest.seats[id_], (), expired)
    for id_ in event.arrived:
        contest = changed(contest, contest.seats[id_], absent=False)
    for seat in contest.turns:
        contest = turn_used(contest, seat)
    turning = contest.turning and replace(contest.turning, open=(), ended=(), once=())
    contest = replace(contest, deferred=(), phase="closing", turning=turning, counters=(), teams=event.teams)
    return contest if event.last else _with_turns(replace(contest, round=event.round + 1), event.turns)


def ended(contest: Contest, event: e.ContestEnded) -> Contest:
    return replace(
        contest,
        phase="ended",
        outcome=event.outcome,
        turns=(),
        exchange=None,
        deferred=(),
        petitions=(),
        acting=None,
        entered={},
        counters=(),
        suspended=None,
    )


def _with_turns(contest: Contest, turns: tuple[str, ...] | None) -> Contest:
    if turns is None:
        return replace(contest, phase="initiative")
    return replace(contest, phase="action", turns=tuple([contest.seats[id_] for id_ in turns]))
