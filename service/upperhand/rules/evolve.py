"""Folds events into state. Nothing here rolls or rules: events hold the outcomes."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, assert_never

from msgspec.structs import asdict, replace

from upperhand.rules import implied
from upperhand.schemas import events as e
from upperhand.schemas.position import (
    Contest,
    ContestantPosition,
    Departure,
    Exchange,
    ExchangeRoll,
    HeldCondition,
    OpenPetition,
)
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
    if (type(event) is e.ContestStarted) != (contest is None):
        raise ValueError(f"event {event.seq}: contest_started comes first, and only there")
    if contest is not None:
        # A note after the end is nothing to take back.
        undo_to = contest.version if event.step == event.seq and contest.phase != "ended" else contest.undo_to
        paused = contest.paused and isinstance(event, e.Noted | e.Petitioned | e.Ruled)
        return _apply(replace(contest, version=event.seq, undo_to=undo_to, paused=paused), event)
    assert isinstance(event, e.ContestStarted)
    return _started(event)


def _apply(contest: Contest, event: e.Event) -> Contest:
    match event:
        case e.Acted():
            return _acted(contest, event)
        case e.Reacted():
            return _reacted(contest, event)
        case e.Effect():
            return _settled(contest, event)
        case e.Aided():
            return _aided(contest, event)
        case e.DamageRolled():
            return _damage_rolled(contest, event)
        case e.InitiativeEntered():
            return replace(contest, entered=contest.entered | event.rolls)
        case e.InitiativeRolled():
            return _with_turns(replace(contest, entered={}), event.turns)
        case e.RoundEnded():
            return _round_ended(contest, event)
        case e.Pushed():
            return _pushed(contest, event)
        case e.FatigueSpent():
            return _fatigued(contest, event)
        case e.Passed():
            return replace(_turn_used(contest, contest.seats[event.actor]), paused=event.paused)
        case e.Yielded():
            return _put_out(contest, [event.actor], yielded=[event.actor])
        case e.Petitioned():
            petition = OpenPetition(
                actor=event.actor,
                skill=event.skill or "",
                argument=event.argument,
                scope=event.scope,
                reputation=event.reputation,
            )
            return replace(contest, petitions=(*_other_petitions(contest, event.actor), petition))
        case e.Ruled():
            if event.granted:
                contest = _granted(contest, event)
            return replace(contest, petitions=_other_petitions(contest, event.actor))
        case e.Adjusted():
            return _adjusted(contest, event)
        case e.Joined():
            return _put_out(
                _entered(contest, _side(contest, event.side), event.contestants, event), event.out
            )
        case e.Reopened():
            return replace(
                _undone(contest, event), setup=replace(contest.setup, seed=None), commitment=event.commitment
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
                acting=None,
                entered={},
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
        contest = _entered(contest, index, side.contestants, event)
    return _with_turns(_put_out(contest, event.out), event.turns)


def _entered(
    contest: Contest, side: int, sheets: tuple[ResolvedContestant, ...], event: e.ContestStarted | e.Joined
) -> Contest:
    fighters = tuple(
        ContestantPosition(
            traits=event.traits.get(sheet.id) or implied.traits(contest.setup.world, sheet),
            control=sheet.control,
            hidden=sheet.hidden,
            modifier=sheet.modifier,
            substitute=sheet.substitute,
            reacts=sheet.reacts,
            absent=sheet.id in event.absent,
            conditions=event.conditions.get(sheet.id, ()),
            first_round=event.first_round if isinstance(event, e.Joined) else None,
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
    contest, roll = _rolled(contest, event)
    exchange = Exchange(
        action=roll,
        target=contest.seats[event.target],
        actions_used=event.actions_used,
        waiting=tuple(contest.seats[id_] for id_ in event.targets[1:]),
    )
    contest = _action_used(contest, roll.seat, event)
    return replace(
        contest, phase="reaction", exchange=exchange, acting=roll.seat if event.actions_left else None
    )


def _aided(contest: Contest, event: e.Aided) -> Contest:
    seat = contest.seats[event.actor]
    contest = _used(contest, seat, event.aid, event.move_ready_in_round, event)
    contest = _action_used(tired(contest, seat, event.fatigue), seat, event)
    contest = _landed(replace(contest, acting=seat if event.actions_left else None), event)
    return replace(contest, deferred=contest.deferred + event.deferred, paused=event.paused)


def _reacted(contest: Contest, event: e.Reacted) -> Contest:
    contest, bid = _rolled(contest, event)
    if event.clash:
        contest = _action_used(contest, bid.seat, event)
    exchange = replace(open_exchange(contest), reaction=bid, clash=event.clash, margin=event.margin)
    return replace(contest, phase="push" if event.may_push else "effect", exchange=exchange)


def _rolled(contest: Contest, event: e.Rolled) -> tuple[Contest, ExchangeRoll]:
    seat, strike = contest.seats[event.actor], event.attack
    if contest.fighters[seat].hindrance or contest.fighters[seat].next_skill:
        contest = _changed(contest, seat, hindrance=0, next_skill=None)
    roll = ExchangeRoll(
        seat=seat,
        score=event.score,
        botch=event.botch,
        effort=(event.parts or {}).get("effort", 0),
        effort_from=event.effort_from,
        power=event.power,
        strike=strike,
    )
    name, ready = (strike.name, strike.ready_in_round) if strike else (None, None)
    return _used(contest, seat, name, ready, event), roll


def _used(
    contest: Contest, seat: int, move: str | None, ready: int | None, event: e.Rolled | e.Aided
) -> Contest:
    """Counts a use of the move, which is `ready` again in that round, and of the event's power."""
    fighter = contest.fighters[seat]
    changes: dict[str, Any] = {}
    if move:
        changes["attacks_rolled"] = _added(fighter.attacks_rolled, {move: 1})
        if ready:
            changes["moves_ready_in_round"] = fighter.moves_ready_in_round | {move: ready}
    if event.power:
        changes["powers_drawn"] = _added(fighter.powers_drawn, {event.power: 1})
        if event.ready_in_round:
            changes["powers_ready_in_round"] = fighter.powers_ready_in_round | {
                event.power: event.ready_in_round
            }
    return _changed(contest, seat, **changes) if changes else contest


def _damage_rolled(contest: Contest, event: e.DamageRolled) -> Contest:
    exchange = replace(open_exchange(contest), damage_given=True)
    is_actor = contest.seats[event.actor] == exchange.action.seat
    part, loser = ("action", exchange.target) if is_actor else ("reaction", exchange.action.seat)
    roll: ExchangeRoll = getattr(exchange, part)
    if event.shown and roll.strike:
        strike = replace(roll.strike, shown=roll.strike.shown | {contest.sheets[loser].id: event.shown})
        changed: dict[str, Any] = {part: replace(roll, strike=strike)}
        exchange = replace(exchange, **changed)
    return replace(contest, exchange=exchange)


def _settled(contest: Contest, event: e.Effect) -> Contest:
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
    return replace(
        _landed(contest, event),
        phase="reaction" if following else "action",
        exchange=following,
        deferred=contest.deferred + event.deferred,
        paused=event.paused,
    )


def _round_ended(contest: Contest, event: e.RoundEnded) -> Contest:
    contest = _landed(contest, event)
    for id_, expired in event.expired.items():
        contest = _with_conditions(contest, contest.seats[id_], (), expired)
    for id_ in event.arrived:
        contest = _changed(contest, contest.seats[id_], absent=False)
    for seat in contest.turns:
        contest = _turn_used(contest, seat)
    contest = replace(contest, deferred=(), phase="closing")
    return contest if event.last else _with_turns(replace(contest, round=event.round + 1), event.turns)


def _granted(contest: Contest, event: e.Ruled) -> Contest:
    seat = contest.seats[event.actor]
    if event.reputation:
        known = dict.fromkeys((*contest.fighters[seat].reputations, event.skill))
        return _changed(contest, seat, reputations=tuple(known))
    return _changed(
        contest, seat, **{"next_skill" if event.scope == "next_roll" else "substitute": event.skill}
    )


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
    contest = tired(contest, seat, {event.trait or "": event.points or 0})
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
        elif landing.healed and (trait := landing.trait):
            contest = _healed(
                contest, contest.seats[landing.to], {trait: landing.healed}, {trait: landing.healed_fatigue}
            )
        elif landing.condition:
            contest = _with_conditions(contest, contest.seats[landing.to], [landing.condition], ())
        elif landing.cured:
            contest = _with_conditions(contest, contest.seats[landing.to], (), [landing.cured])
    for id_ in event.revived:
        contest = _changed(contest, contest.seats[id_], out=None)
    return _put_out(contest, event.out, event.yielded)


def _adjusted(contest: Contest, event: e.Adjusted) -> Contest:
    seat = contest.seats[event.actor]
    contest = _hurt(contest, seat, event.lost or {})
    fighter = contest.fighters[seat]
    healed = event.healed or {}
    rested = event.healed_fatigue or implied.healed_fatigue(healed, fighter.damage, fighter.fatigue)
    contest = _with_conditions(_healed(contest, seat, healed, rested), seat, event.conditions, event.cured)
    if event.withdrawn:
        contest = _changed(contest, seat, substitute=None, next_skill=None, reputations=())
    set_now = {
        name: getattr(event, name) for name in ("hindrance", "modifier", "control", "hidden", "reacts")
    }
    contest = _changed(
        contest,
        seat,
        out=None if event.out is False else fighter.out,
        **{name: value for name, value in set_now.items() if value is not None},
    )
    return _put_out(contest, [event.actor] if event.out else [])


def _undone(contest: Contest, event: e.Undone | e.Reopened) -> Contest:
    assert event.restored is not None
    present = len(event.restored.fighters)
    leaving = zip(contest.sheets[present:], contest.fighters[present:], strict=True)
    return replace(
        contest,
        **asdict(event.restored),
        sheets=contest.sheets[:present],
        departed=contest.departed
        + tuple(
            Departure(id=each.id, name=each.name, seat=seat, seq=event.seq)
            for seat, each in enumerate(contest.sheets[present:], present)
        ),
        side_of=contest.side_of[:present],
        seats={id_: seat for id_, seat in contest.seats.items() if seat < present},
        withdrawn=contest.withdrawn | {sheet.id: event.seq for sheet, fighter in leaving if fighter.hidden},
    )


def open_exchange(contest: Contest) -> Exchange:
    if contest.exchange is None:
        raise ValueError(f"no exchange is open at event {contest.version}")
    return contest.exchange


def tired(contest: Contest, seat: int, lost: Mapping[str, int]) -> Contest:
    fighter = contest.fighters[seat]
    return _changed(
        contest, seat, traits=_lowered(contest, fighter.traits, lost), fatigue=_added(fighter.fatigue, lost)
    )


def _with_conditions(
    contest: Contest, seat: int, given: Sequence[HeldCondition], ended: Iterable[str]
) -> Contest:
    gone = {*ended, *(each.name for each in given)}
    kept = (each for each in contest.fighters[seat].conditions if each.name not in gone)
    return _changed(contest, seat, conditions=(*kept, *given))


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


def _healed(contest: Contest, seat: int, healed: Mapping[str, int], rested: Mapping[str, int]) -> Contest:
    """`rested` is the part of `healed` that was fatigue. What no ledger holds was lost earlier."""
    fighter = contest.fighters[seat]
    damage, fatigue = dict(fighter.damage), dict(fighter.fatigue)
    for trait, points in healed.items():
        for ledger, part in ((damage, points - rested.get(trait, 0)), (fatigue, rested.get(trait, 0))):
            if (rest := ledger.pop(trait, 0) - part) > 0:
                ledger[trait] = rest
    return _changed(contest, seat, traits=_added(fighter.traits, healed), damage=damage, fatigue=fatigue)


def _put_out(contest: Contest, out: Iterable[str], yielded: Iterable[str] = ()) -> Contest:
    for id_ in out:
        seat = contest.seats[id_]
        contest = _turn_used(
            _changed(contest, seat, out="yielded" if id_ in yielded else "down", conditions=(), absent=False),
            seat,
        )
    return contest


def _action_used(contest: Contest, seat: int, event: e.Rolled | e.Aided) -> Contest:
    if event.actions_left:
        return _changed(contest, seat, actions_used=event.actions_used + 1)
    return _turn_used(contest, seat)


def _turn_used(contest: Contest, seat: int) -> Contest:
    if seat not in contest.turns:
        return contest
    if contest.fighters[seat].actions_used:
        contest = _changed(contest, seat, actions_used=0)
    place, acting = contest.turns.index(seat), None if contest.acting == seat else contest.acting
    return replace(contest, turns=contest.turns[:place] + contest.turns[place + 1 :], acting=acting)


def _changed(contest: Contest, seat: int, **changes: Any) -> Contest:
    fighters = list(contest.fighters)
    fighters[seat] = replace(fighters[seat], **changes)
    return replace(contest, fighters=tuple(fighters))


def _side(contest: Contest, name: str) -> int:
    return [side.name for side in contest.setup.sides].index(name)


def _other_petitions(contest: Contest, actor: str) -> tuple[OpenPetition, ...]:
    return tuple(petition for petition in contest.petitions if petition.actor != actor)


def _added(counts: Mapping[str, int], more: Mapping[str, int]) -> dict[str, int]:
    total = dict(counts)
    for name, points in more.items():
        total[name] = total.get(name, 0) + points
    return total
