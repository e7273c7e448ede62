"""Folds events into state. Nothing here rolls or rules: events hold the outcomes."""

from collections.abc import Iterable, Mapping
from typing import Any, assert_never

from msgspec.structs import asdict, replace

from upperhand.rules import implied
from upperhand.schemas import events as e
from upperhand.schemas.position import Contest, ContestantPosition, Exchange, ExchangeRoll, OpenPetition
from upperhand.schemas.setups import ResolvedContestant


def replay(events: Iterable[e.Event], contest: Contest | None = None) -> Contest:
    """The state after `events`, from the start or from a snapshot."""
    for event in events:
        contest = evolve(contest, event)
    if contest is None:
        raise ValueError("a contest has at least one event")
    return contest


def evolve(contest: Contest | None, event: e.Event) -> Contest:
    """The state just after `event`."""
    if isinstance(event, e.ContestStarted) != (contest is None):
        raise ValueError(f"event {event.seq}: contest_started comes first, and only there")
    if contest is not None:
        undo_to = contest.version if event.step == event.seq else contest.undo_to
        is_talk = isinstance(event, e.Noted | e.Petitioned | e.Ruled)
        return _apply(
            replace(contest, version=event.seq, undo_to=undo_to, paused=contest.paused and is_talk), event
        )
    assert isinstance(event, e.ContestStarted)
    return _started(event)


def _apply(contest: Contest, event: e.Event) -> Contest:
    match event:
        case e.Acted():
            return _acted(contest, event)
        case e.Reacted():
            return _reacted(contest, event)
        case e.Effect():
            contest = _landed(contest, event)
            deferred = contest.deferred + event.deferred
            return replace(contest, phase="action", exchange=None, deferred=deferred, paused=event.paused)
        case e.InitiativeRolled():
            return _with_turns(contest, event.turns)
        case e.RoundEnded():
            contest = replace(_landed(contest, event), deferred=(), turns=(), phase="closing")
            return (
                contest if event.last else _with_turns(replace(contest, round=event.round + 1), event.turns)
            )
        case e.Pushed():
            return _pushed(contest, event)
        case e.FatigueSpent():
            return _fatigued(contest, event)
        case e.Passed():
            return _turn_used(contest, contest.seats[event.actor])
        case e.Yielded():
            return _put_out(contest, [event.actor], yielded=[event.actor])
        case e.Petitioned():
            petition = OpenPetition(actor=event.actor, skill=event.skill or "", argument=event.argument)
            return replace(contest, petitions=(*_other_petitions(contest, event.actor), petition))
        case e.Ruled():
            if event.granted:
                contest = _changed(contest, contest.seats[event.actor], substitute=event.skill)
            return replace(contest, petitions=_other_petitions(contest, event.actor))
        case e.Adjusted():
            return _adjusted(contest, event)
        case e.Joined():
            return _put_out(
                _entered(contest, _side(contest, event.side), event.contestants, event.traits), event.out
            )
        case e.Undone():
            return _undone(contest, event)
        case e.Forked():
            setup = replace(contest.setup, seed=None)
            return replace(contest, setup=setup, commitment=event.commitment, undo_to=0)
        case e.ContestEnded():
            return replace(
                contest,
                phase="ended",
                outcome=event.outcome,
                turns=(),
                exchange=None,
                deferred=(),
                petitions=(),
            )
        case e.Noted() | e.ContestStarted():
            return contest
        case _:
            assert_never(event)


def _started(event: e.ContestStarted) -> Contest:
    contest = Contest(
        version=event.seq,
        setup=event.setup,
        commitment=event.commitment or "",
        round=event.round,
        phase="initiative",
        advantage=(0,) * len(event.setup.sides),
        fighters=(),
        sheets=(),
        side_of=(),
        seats={},
    )
    for index, side in enumerate(event.setup.sides):
        contest = _entered(contest, index, side.contestants, event.traits)
    return _with_turns(_put_out(contest, event.out), event.turns)


def _entered(
    contest: Contest, side: int, sheets: tuple[ResolvedContestant, ...], traits: Mapping[str, dict[str, int]]
) -> Contest:
    fighters = tuple(
        ContestantPosition(
            traits=traits.get(sheet.id) or implied.traits(contest.setup.world, sheet),
            control=sheet.control,
            hidden=sheet.hidden,
            modifier=sheet.modifier,
            substitute=sheet.substitute,
        )
        for sheet in sheets
    )
    return replace(
        contest,
        fighters=contest.fighters + fighters,
        sheets=contest.sheets + sheets,
        side_of=contest.side_of + (side,) * len(sheets),
        seats=contest.seats | {sheet.id: seat for seat, sheet in enumerate(sheets, len(contest.sheets))},
    )


def _with_turns(contest: Contest, turns: tuple[str, ...] | None) -> Contest:
    if turns is None:
        return replace(contest, phase="initiative")
    return replace(contest, phase="action", turns=tuple(contest.seats[id_] for id_ in turns))


def _acted(contest: Contest, event: e.Acted) -> Contest:
    contest, bid = _rolled(contest, event)
    exchange = Exchange(action=bid, target=contest.seats[event.target])
    return replace(_turn_used(contest, bid.seat), phase="reaction", exchange=exchange)


def _reacted(contest: Contest, event: e.Reacted) -> Contest:
    contest, bid = _rolled(contest, event)
    if event.clash:
        contest = _turn_used(contest, bid.seat)
    exchange = replace(open_exchange(contest), reaction=bid, clash=event.clash, margin=event.margin)
    return replace(contest, phase="push" if event.may_push else "effect", exchange=exchange)


def _rolled(contest: Contest, event: e.Rolled) -> tuple[Contest, ExchangeRoll]:
    seat = contest.seats[event.actor]
    fighter = contest.fighters[seat]
    changes: dict[str, Any] = {"hindrance": 0} if fighter.hindrance else {}
    if event.attack and event.attack.name:
        changes["attacks_rolled"] = _added(fighter.attacks_rolled, {event.attack.name: 1})
    if event.power:
        changes["powers_drawn"] = _added(fighter.powers_drawn, {event.power: 1})
        if event.ready_in_round:
            changes["powers_ready_in_round"] = fighter.powers_ready_in_round | {
                event.power: event.ready_in_round
            }
    bid = ExchangeRoll(
        seat=seat,
        score=event.score,
        botch=event.botch,
        effort=(event.parts or {}).get("effort", 0),
        effort_from=event.effort_from,
        power=event.power,
        strike=event.attack,
    )
    return _changed(contest, seat, **changes) if changes else contest, bid


def _pushed(contest: Contest, event: e.Pushed) -> Contest:
    exchange, points = open_exchange(contest), event.points or 0
    part = "action" if contest.seats[event.actor] == exchange.action.seat else "reaction"
    bid: ExchangeRoll = getattr(exchange, part)
    pushed: dict[str, Any] = {
        part: replace(bid, score=bid.score + points, effort=points, effort_from=event.effort_from)
    }
    return replace(contest, phase="effect", exchange=replace(exchange, margin=event.margin, **pushed))


def _fatigued(contest: Contest, event: e.FatigueSpent) -> Contest:
    exchange, seat = open_exchange(contest), contest.seats[event.actor]
    unspent = exchange.unspent or (contest.fighters[exchange.action.seat], contest.fighters[exchange.target])
    fighter, lost = contest.fighters[seat], {event.trait or "": event.points or 0}
    traits = _lowered(contest, fighter.traits, lost)
    contest = _changed(contest, seat, traits=traits, fatigue=_added(fighter.fatigue, lost))
    return replace(
        contest, phase="effect", exchange=replace(exchange, spends=exchange.spends + 1, unspent=unspent)
    )


def _landed(contest: Contest, event: e.Landed) -> Contest:
    for landing in event.landed:
        if landing.kind == "advantage":
            advantage = list(contest.advantage)
            advantage[_side(contest, landing.to)] += landing.points or 0
            contest = replace(contest, advantage=tuple(advantage))
        elif landing.kind == "hindrance":
            contest = _changed(contest, contest.seats[landing.to], hindrance=landing.points)
        elif landing.lost:
            contest = _hurt(contest, contest.seats[landing.to], landing.lost)
    return _put_out(contest, event.out, event.yielded)


def _adjusted(contest: Contest, event: e.Adjusted) -> Contest:
    seat = contest.seats[event.actor]
    contest = _hurt(contest, seat, event.lost or {})
    fighter = contest.fighters[seat]
    healed = event.healed or {}
    tired = event.healed_fatigue or implied.healed_fatigue(healed, fighter.damage, fighter.fatigue)
    contest = _healed(contest, seat, healed, tired)
    set_now = {name: getattr(event, name) for name in ("hindrance", "modifier", "control", "hidden")}
    contest = _changed(
        contest,
        seat,
        out=None if event.out is False else fighter.out,
        **{name: value for name, value in set_now.items() if value is not None},
    )
    return _put_out(contest, [event.actor] if event.out else [])


def _undone(contest: Contest, event: e.Undone) -> Contest:
    assert event.restored is not None
    present = len(event.restored.fighters)
    leaving = zip(contest.sheets[present:], contest.fighters[present:], strict=True)
    return replace(
        contest,
        **asdict(event.restored),
        sheets=contest.sheets[:present],
        side_of=contest.side_of[:present],
        seats={id_: seat for id_, seat in contest.seats.items() if seat < present},
        withdrawn=contest.withdrawn | {sheet.id: event.seq for sheet, fighter in leaving if fighter.hidden},
    )


def open_exchange(contest: Contest) -> Exchange:
    if contest.exchange is None:
        raise ValueError(f"no exchange is open at event {contest.version}")
    return contest.exchange


def _hurt(contest: Contest, seat: int, lost: Mapping[str, int]) -> Contest:
    fighter = contest.fighters[seat]
    traits = _lowered(contest, fighter.traits, lost)
    return _changed(contest, seat, traits=traits, damage=_added(fighter.damage, lost))


def _lowered(contest: Contest, traits: Mapping[str, int], lost: Mapping[str, int]) -> dict[str, int]:
    lowered = dict(traits)
    for trait, points in lost.items():
        had = traits[trait] if trait in traits else implied.unlisted_skill(contest.setup.world, trait)
        lowered[trait] = had - points
    return lowered


def _healed(contest: Contest, seat: int, healed: Mapping[str, int], tired: Mapping[str, int]) -> Contest:
    """`tired` is the part of `healed` that was fatigue. What no ledger holds was lost earlier."""
    fighter = contest.fighters[seat]
    damage, fatigue = dict(fighter.damage), dict(fighter.fatigue)
    for trait, points in healed.items():
        for ledger, part in ((damage, points - tired.get(trait, 0)), (fatigue, tired.get(trait, 0))):
            if (rest := ledger.pop(trait, 0) - part) > 0:
                ledger[trait] = rest
    return _changed(contest, seat, traits=_added(fighter.traits, healed), damage=damage, fatigue=fatigue)


def _put_out(contest: Contest, out: Iterable[str], yielded: Iterable[str] = ()) -> Contest:
    for id_ in out:
        seat = contest.seats[id_]
        contest = _turn_used(_changed(contest, seat, out="yielded" if id_ in yielded else "down"), seat)
    return contest


def _turn_used(contest: Contest, seat: int) -> Contest:
    if seat not in contest.turns:
        return contest
    place = contest.turns.index(seat)
    return replace(contest, turns=contest.turns[:place] + contest.turns[place + 1 :])


def _changed(contest: Contest, seat: int, **changes: Any) -> Contest:
    fighters = contest.fighters
    return replace(
        contest, fighters=(*fighters[:seat], replace(fighters[seat], **changes), *fighters[seat + 1 :])
    )


def _side(contest: Contest, name: str) -> int:
    return [side.name for side in contest.setup.sides].index(name)


def _other_petitions(contest: Contest, actor: str) -> tuple[OpenPetition, ...]:
    return tuple(petition for petition in contest.petitions if petition.actor != actor)


def _added(counts: Mapping[str, int], more: Mapping[str, int]) -> dict[str, int]:
    return {**counts, **{name: counts.get(name, 0) + points for name, points in more.items()}}
