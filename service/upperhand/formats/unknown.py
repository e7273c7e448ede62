"""Contestants whom the players do not know of, and a contest and its events as if they were not in it.

`Contest.is_unknown` says who they are. A route needs no code of its own for them.
"""

from bisect import bisect_left
from collections.abc import Iterable, Set
from itertools import accumulate

from msgspec.structs import replace

from upperhand.rules.labels import labels
from upperhand.rules.names import loose
from upperhand.schemas.play import events as ev
from upperhand.schemas.play.beats import Turn
from upperhand.schemas.play.events import Event
from upperhand.schemas.play.position import Contest, Departure, Exchange
from upperhand.schemas.setup.setups import ResolvedContestant, ResolvedSetup


class Unknown:
    """Those of the contest as it stands `now`, but for the reader's `own`. It is false if there are none."""

    def __init__(self, now: Contest, own: Iterable[str] = ()) -> None:
        self._ids = {sheet.id for seat, sheet in enumerate(now.sheets) if now.is_unknown(seat)} - set(own)
        self._departures: dict[str, list[Departure]] = {}
        for each in now.departed:
            self._departures.setdefault(each.id, []).append(each)
        gone = [each for each in now.departed if each.unknown]
        self._ever = self._ids | {each.id for each in gone}
        self._names = {loose(name) for each in gone for name in (each.id, each.name)}
        if self._ever:
            called = [
                {loose(sheet.id), loose(sheet.name), loose(label)}
                for sheet, label in zip(now.sheets, labels(now.sheets), strict=True)
            ]
            self._names.update(*(called[now.seats[id_]] for id_ in self._ids))
            self._names.difference_update(
                *(called[seat] for id_, seat in now.seats.items() if id_ not in self._ids)
            )

    def __bool__(self) -> bool:
        return bool(self._ever)

    def left_out_of(self, contest: Contest) -> Contest:
        """`contest` is as it stands now, or stood at an earlier event. Those after them move up a seat."""
        if not self:
            return contest
        present = (
            sheet.id
            for sheet, fighter in zip(contest.sheets, contest.fighters, strict=True)
            if fighter.stands
        )
        ids = self._at(contest.version + 1).difference(present)
        kept = [seat for seat, sheet in enumerate(contest.sheets) if sheet.id not in ids]
        moved = list(accumulate((sheet.id not in ids for sheet in contest.sheets), initial=0))
        sheets = self._sheets(contest.sheets, ids)
        return replace(
            contest,
            setup=self._setup(contest.setup, ids),
            sheets=sheets,
            seats={sheet.id: seat for seat, sheet in enumerate(sheets)},
            fighters=tuple(contest.fighters[seat] for seat in kept),
            side_of=tuple(contest.side_of[seat] for seat in kept),
            turns=tuple(moved[seat] for seat in contest.turns),
            acting=None if contest.acting is None else moved[contest.acting],
            exchange=contest.exchange and _reseated(contest.exchange, moved),
            suspended=contest.suspended and _reseated(contest.suspended, moved),
            order=tuple(moved[seat] for seat in contest.order),
            turn=contest.turn and _among_known(contest.turn, contest.sheets, ids),
            beat=contest.beat
            and replace(contest.beat, before=tuple(contest.beat.before[seat] for seat in kept)),
            departed=tuple(
                replace(
                    each, seat=each.seat - sum(contest.seats.get(id_, each.seat) < each.seat for id_ in ids)
                )
                for each in contest.departed
                if not each.unknown
            ),
        )

    def told_without(self, event: Event) -> Event:
        """`event` is already without hidden sheets. One that is all about them passes for a secret note."""
        if not self:
            return event
        ids = self._at(event.seq)
        if isinstance(event, ev.ContestStarted):
            event = replace(event, setup=self._setup(event.setup, ids))
        elif isinstance(event, ev.Joined) and (others := self._sheets(event.contestants, ids)):
            event = replace(event, contestants=others)
        elif isinstance(event, ev.Turned):
            started, ended, idle = (_others(each, ids) for each in (event.started, event.ended, event.idle))
            return replace(event, started=started, ended=ended, idle=idle)
        elif isinstance(event, ev.Joined) or getattr(event, "actor", None) in ids:
            place = {field: getattr(event, field) for field in ("seq", "round", "step", "time", "by")}
            return ev.Noted(**place, note="", secret=True)
        else:
            return event
        return replace(event, out=_others(event.out, ids), absent=_others(event.absent, ids))

    def _at(self, seq: int) -> set[str]:
        """Their ids as event `seq` happens. An id that an undo freed may be another's later."""

        def is_unknown(id_: str) -> bool:
            departures = self._departures.get(id_, [])
            index = bisect_left(departures, seq, key=lambda each: each.seq)
            return departures[index].unknown if index < len(departures) else id_ in self._ids

        return set(filter(is_unknown, self._ever))

    def _setup(self, setup: ResolvedSetup, ids: Set[str]) -> ResolvedSetup:
        sides = (replace(side, contestants=self._sheets(side.contestants, ids)) for side in setup.sides)
        return replace(setup, sides=tuple(sides))

    def _sheets(self, sheets: Iterable[ResolvedContestant], ids: Set[str]) -> tuple[ResolvedContestant, ...]:
        return tuple(self._planning_without(sheet) for sheet in sheets if sheet.id not in ids)

    def _planning_without(self, sheet: ResolvedContestant) -> ResolvedContestant:
        plan = tuple(
            line
            for line in sheet.tactics.plan
            if self._names.isdisjoint(loose(name) for name in (line.when.out, line.when.target_is) if name)
        )
        return (
            sheet if plan == sheet.tactics.plan else replace(sheet, tactics=replace(sheet.tactics, plan=plan))
        )


def _others(listed: Iterable[str], ids: Set[str]) -> tuple[str, ...]:
    return tuple(id_ for id_ in listed if id_ not in ids)


def _among_known(turn: Turn, sheets: Iterable[ResolvedContestant], ids: Set[str]) -> Turn:
    """Whoever is offered a legendary action is counted among those who have any."""
    legends = [sheet.id for sheet in sheets if sheet.legendary_actions]
    return replace(turn, offered=len(_others(legends[: turn.offered], ids)))


def _reseated(exchange: Exchange, moved: list[int]) -> Exchange:
    action, reaction = exchange.action, exchange.reaction
    return replace(
        exchange,
        action=replace(action, seat=moved[action.seat]),
        reaction=reaction and replace(reaction, seat=moved[reaction.seat]),
        target=moved[exchange.target],
        waiting=tuple(moved[seat] for seat in exchange.waiting),
    )
