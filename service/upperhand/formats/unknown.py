"""Contestants whom the players do not know of, and a contest and its events as if they were not in it.

`Contest.is_unknown` says who they are. A route needs no code of its own for them.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Set
from typing import Any, TypeVar

from msgspec.structs import replace

from upperhand.rules.labels import labels
from upperhand.rules.names import loose
from upperhand.schemas.play import events as ev
from upperhand.schemas.play.beats import Turn
from upperhand.schemas.play.events import Event
from upperhand.schemas.play.position import Contest, ContestantPosition, Departure, Exchange, Impact, Turning
from upperhand.schemas.play.state import Awaiting, MoveChoice
from upperhand.schemas.setup.setups import ResolvedContestant, ResolvedSetup

AnyImpact = TypeVar("AnyImpact", bound=Impact)
Choice = TypeVar("Choice", bound=MoveChoice)

# The fields of events that hold ids, or go by them.
_LISTS_OF_IDS = (
    "out", "absent", "turns", "order", "started", "ended", "idle", "yielded", "revived", "died", "arrived",
    "targets", "late", "revealed", "expired", "heal_rolls", "traits",
)  # fmt: skip


class Unknown:
    """Those of the contest as it stands `now`, but for the reader's `own`. It is false if there are none."""

    def __init__(self, now: Contest, own: Iterable[str] = ()) -> None:
        self._ids = {sheet.id for seat, sheet in enumerate(now.sheets) if now.is_unknown(seat)} - set(own)
        self._unseen = {id_ for id_ in self._ids if now.fighters[now.seats[id_]].unseen}
        members = list(zip(now.sheets, now.side_of, strict=True))
        theirs = {side for sheet, side in members if sheet.id in self._ids}.difference(
            side for sheet, side in members if sheet.id not in self._ids
        )
        # A contest always shows two sides.
        spare = sorted(theirs)[max(2 - len(now.setup.sides) + len(theirs), 0) :]
        self._sides = {now.setup.sides[side].name for side in spare}
        self._departures: dict[str, list[Departure]] = {}
        for each in now.departed:
            self._departures.setdefault(each.id, []).append(each)
        gone = [each for each in now.departed if each.unknown]
        self._gone = {each.id for each in gone}
        self._ever = self._ids | self._gone
        self._names = {loose(name) for each in gone for name in (each.id, each.name)}
        if self._ever:
            called = [
                {loose(sheet.id), loose(sheet.name), loose(sheet.entered_as or sheet.name), loose(label)}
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
        ids = self._in(contest)
        kept = [seat for seat, sheet in enumerate(contest.sheets) if sheet.id not in ids]
        moved = {seat: place for place, seat in enumerate(kept)}
        sheets = self._sheets(contest.sheets, ids)
        setup = self._setup(contest.setup, ids, {contest.side_of[seat] for seat in kept})
        shown = {side.name for side in setup.sides}
        sides = [number for number, side in enumerate(contest.setup.sides) if side.name in shown]
        turn = contest.turn and _among_known(contest.turn, contest, ids)
        beat = contest.beat if turn or not contest.turn else None
        return replace(
            contest,
            setup=setup,
            advantage=tuple(contest.advantage[side] for side in sides),
            sheets=sheets,
            seats={sheet.id: seat for seat, sheet in enumerate(sheets)},
            fighters=tuple(_unmarked(contest.fighters[seat], ids) for seat in kept),
            side_of=tuple(sides.index(contest.side_of[seat]) for seat in kept),
            turns=_moved(contest.turns, moved),
            acting=None if contest.acting is None else moved.get(contest.acting),
            exchange=contest.exchange and _reseated(contest.exchange, moved),
            suspended=contest.suspended and _reseated(contest.suspended, moved),
            order=_moved(contest.order, moved),
            turning=contest.turning and _turning(contest.turning, moved),
            deferred=_impacts(contest.deferred, ids),
            petitions=tuple(each for each in contest.petitions if each.actor not in ids),
            counters=tuple(
                each for each in contest.counters if ids.isdisjoint((each.by, each.to, each.turn))
            ),
            entered=_without(contest.entered, ids),
            turn=turn,
            beat=beat and replace(beat, before=tuple(beat.before[seat] for seat in kept)),
            departed=tuple(
                replace(
                    each, seat=each.seat - sum(contest.seats.get(id_, each.seat) < each.seat for id_ in ids)
                )
                for each in contest.departed
                if not each.unknown
            ),
        )

    def awaited_without(self, due: Iterable[Awaiting], contest: Contest) -> tuple[Awaiting, ...]:
        """`due` is what the whole `contest` awaits. While that is only them, nothing is left."""
        ids = self._in(contest)
        seen = (_awaited(each, ids) for each in due if each.contestant not in ids)
        return tuple(each for each in seen if each.rollers != {})

    def is_named_in(self, text: str) -> bool:
        """The rules give a contestant's id whenever they speak of them."""
        return any(re.search(rf"(?<!\w){re.escape(id_)}(?!\w)", text) for id_ in self._ids)

    def told_without(self, event: Event) -> Event:
        """`event` is already without hidden sheets. One that is all about them passes for a secret note."""
        if not self:
            return event
        ids = self._at(event.seq)
        changes = _changes(event, ids)
        if isinstance(event, ev.ContestStarted):
            changes["setup"] = self._setup(event.setup, ids)
        elif isinstance(event, ev.Joined):
            changes["contestants"] = self._sheets(event.contestants, ids)
        told = replace(event, **changes)
        if not _is_all_theirs(told, ids, is_changed=bool(changes)):
            return told
        place = {field: getattr(event, field) for field in ("seq", "round", "step", "time", "by")}
        return ev.Noted(**place, note="", secret=True)

    def _in(self, contest: Contest) -> set[str]:
        """Their ids in that state. A latecomer who stood there was seen, and the unseen never were."""
        seated = zip(contest.sheets, contest.fighters, strict=True)
        present = {sheet.id for sheet, fighter in seated if fighter.stands and not fighter.unseen}
        return self._at(contest.version + 1) - (present - self._unseen - self._gone)

    def _at(self, seq: int) -> set[str]:
        """Their ids as event `seq` happens. An id that an undo freed may be another's later."""

        def is_unknown(id_: str) -> bool:
            departures = self._departures.get(id_, [])
            index = bisect_left(departures, seq, key=lambda each: each.seq)
            return departures[index].unknown if index < len(departures) else id_ in self._ids

        return set(filter(is_unknown, self._ever))

    def _setup(self, setup: ResolvedSetup, ids: Set[str], manned: Set[int] = frozenset()) -> ResolvedSetup:
        sides = (replace(side, contestants=self._sheets(side.contestants, ids)) for side in setup.sides)
        shown = (
            side
            for number, side in enumerate(sides)
            if side.contestants or number in manned or side.name not in self._sides
        )
        return replace(setup, sides=tuple(shown))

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


def _without(by_id: Mapping[str, Any], ids: Set[str]) -> dict[str, Any]:
    return {id_: value for id_, value in by_id.items() if id_ not in ids}


def _impacts(impacts: Iterable[AnyImpact], ids: Set[str]) -> tuple[AnyImpact, ...]:
    return tuple(each for each in impacts if ids.isdisjoint((each.by, each.to)))


def _changes(event: Event, ids: Set[str]) -> dict[str, Any]:
    """The fields that speak of them, as they are without them."""
    found: dict[str, Any] = {}
    for field in _LISTS_OF_IDS:
        if isinstance(value := getattr(event, field, None), tuple | dict):
            found[field] = _without(value, ids) if isinstance(value, dict) else _others(value, ids)
    if isinstance(event, ev.Landed):
        found["landed"] = _impacts(event.landed, ids)
    if isinstance(event, ev.Effect | ev.Aided):
        found["deferred"] = _impacts(event.deferred, ids)
    if isinstance(event, ev.InitiativeEntered):
        found["rolls"] = _without(event.rolls, ids)
    if isinstance(event, ev.InitiativeRolled):
        found["rolls"] = tuple(each for each in event.rolls if each.actor not in ids)
    if isinstance(event, ev.Acted) and found["targets"]:
        found["target"] = found["targets"][0]
    if isinstance(event, ev.Acted) and event.counter and event.counter.turn in ids:
        found["counter"] = replace(event.counter, turn=event.counter.by)
    if isinstance(event, ev.Reordered) and event.after in ids:
        found["after"] = None
    changes = {field: value for field, value in found.items() if value != getattr(event, field)}
    return changes | {"command": None} if changes and not isinstance(event, ev.ContestStarted) else changes


def _is_all_theirs(told: Event, ids: Set[str], *, is_changed: bool) -> bool:
    match told:
        case ev.Joined():
            return not told.contestants
        case ev.InitiativeEntered() | ev.InitiativeRolled():
            return is_changed and not told.rolls
        case ev.TimedOut():
            return not told.late
        case ev.Turned() | ev.Triggered():
            left = (getattr(told, field, None) for field in (*_LISTS_OF_IDS, "landed", "fired", "lapsed"))
            return not any(left) and (is_changed or isinstance(told, ev.Triggered))
        case ev.Aided() if is_changed and not told.targets:
            return True
    return not ids.isdisjoint((getattr(told, "actor", None), getattr(told, "target", None)))


def _awaited(due: Awaiting, ids: Set[str]) -> Awaiting:
    def reaching(moves: Iterable[Choice] | None) -> tuple[Choice, ...] | None:
        kept = tuple(_reaching(each, ids) for each in moves or () if _reaches(each, due, ids))
        return kept or None

    attacks = reaching(due.attacks)
    is_gone = attacks != due.attacks and all(each.name != due.attack for each in attacks or ())
    targets, plain = (each and _others(each, ids) for each in (due.targets, due.plain_targets))
    return replace(
        due,
        targets=targets,
        plain_targets=None if plain == targets else plain,
        attacker=None if due.attacker in ids else due.attacker,
        attack=None if is_gone else due.attack,
        attacks=attacks,
        aids=reaching(due.aids),
        rollers=due.rollers and _without(due.rollers, ids),
        entered=_others(due.entered or (), ids) or None,
    )


def _reaches(move: MoveChoice, due: Awaiting, ids: Set[str]) -> bool:
    targets = due.targets if move.targets is None else move.targets
    return not targets or bool(_others(targets, ids))


def _reaching(move: Choice, ids: Set[str]) -> Choice:
    lists = {field: getattr(move, field, None) for field in ("targets", "bystanders")}
    changes: dict[str, Any] = {field: _others(value, ids) for field, value in lists.items() if value}
    return replace(move, **changes)


def _unmarked(fighter: ContestantPosition, ids: Set[str]) -> ContestantPosition:
    held = (replace(each, source=None) if each.source in ids else each for each in fighter.conditions)
    return replace(fighter, conditions=tuple(held))


def _among_known(turn: Turn, contest: Contest, ids: Set[str]) -> Turn | None:
    """Places in the order, and among those who have legendary actions, count only the known.

    It is None during their turn, and during a move at them.
    """
    busy = [contest.sheets[seat].id for seat in contest.order[turn.place : turn.place + 1]]
    if not ids.isdisjoint((*busy, *(contest.beat.choice.targets if contest.beat else ()))):
        return None
    legends = [sheet.id for sheet in contest.sheets if sheet.legendary_actions]
    earlier = sum(contest.sheets[seat].id in ids for seat in contest.order[: max(turn.place, 0)])
    return replace(turn, place=turn.place - earlier, offered=len(_others(legends[: turn.offered], ids)))


def _moved(seats: Iterable[int], moved: Mapping[int, int]) -> tuple[int, ...]:
    return tuple(moved[seat] for seat in seats if seat in moved)


def _turning(turning: Turning, moved: Mapping[int, int]) -> Turning:
    return Turning(
        open=_moved(turning.open, moved),
        ended=_moved(turning.ended, moved),
        reacted=_moved(turning.reacted, moved),
        once=tuple((moved[seat], name) for seat, name in turning.once if seat in moved),
    )


def _reseated(exchange: Exchange, moved: Mapping[int, int]) -> Exchange | None:
    action, reaction = exchange.action, exchange.reaction
    if action.seat not in moved or exchange.target not in moved:
        return None
    return replace(
        exchange,
        action=replace(action, seat=moved[action.seat]),
        reaction=reaction and replace(reaction, seat=moved[reaction.seat]),
        target=moved[exchange.target],
        waiting=_moved(exchange.waiting, moved),
    )
