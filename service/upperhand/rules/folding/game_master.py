"""Folds the events in which the GM steps in, or is asked to."""

from msgspec.structs import asdict, replace

from upperhand.rules import implied
from upperhand.rules.folding.changes import (
    changed,
    entered,
    hurt,
    put_out,
    restored,
    seated,
    side_named,
    with_conditions,
)
from upperhand.rules.labels import labels
from upperhand.schemas.play import events as e
from upperhand.schemas.play.position import Contest, Departure, HiddenSpell, OpenPetition, Revision
from upperhand.schemas.setup.setups import ResolvedSide


def noted(contest: Contest, event: e.Noted | e.TimedOut) -> Contest:
    return contest


def petitioned(contest: Contest, event: e.Petitioned) -> Contest:
    petition = OpenPetition(
        actor=event.actor,
        skill=event.skill or "",
        argument=event.argument,
        scope=event.scope,
        reputation=event.reputation,
    )
    return replace(contest, petitions=(*_other_petitions(contest, event.actor), petition))


def ruled(contest: Contest, event: e.Ruled) -> Contest:
    if event.granted:
        contest = _granted(contest, event)
    return replace(contest, petitions=_other_petitions(contest, event.actor))


def adjusted(contest: Contest, event: e.Adjusted) -> Contest:
    seat = contest.seats[event.actor]
    if event.removed:
        contest = changed(put_out(contest, [event.actor], [event.actor]), seat, removed=True)
        return replace(contest, petitions=_other_petitions(contest, event.actor))
    if event.revised:
        contest = revised(with_side(contest, event.side), event.revised, event.seq)
        contest = replace(contest, teams=event.teams or contest.teams)
    contest = hurt(contest, seat, event.lost or {})
    fighter = contest.fighters[seat]
    healed = event.healed or {}
    rested = event.healed_fatigue or implied.healed_fatigue(healed, fighter.damage, fighter.fatigue)
    contest = with_conditions(restored(contest, seat, healed, rested), seat, event.conditions, event.cured)
    if event.turning:
        contest = replace(contest, turning=event.turning)
    if event.withdrawn:
        contest = changed(contest, seat, substitute=None, next_skill=None, reputations=())
    contest = _supplied(contest, seat, event)
    set_now = {
        name: getattr(event, name)
        for name in ("hindrance", "modifier", "control", "hidden", "unseen", "meta", "reacts")
    }
    contest = changed(
        contest,
        seat,
        out=None if event.out is False else fighter.out,
        **{name: value for name, value in set_now.items() if value is not None},
    )
    return put_out(contest, [event.actor] if event.out else [])


def _supplied(contest: Contest, seat: int, event: e.Adjusted) -> Contest:
    fighter, counted = contest.fighters[seat], {}
    if saves := event.death_saves:
        counted = {**asdict(saves), "is_dead": int(saves.failures == 3)}
    elif event.out is False:
        counted = {"successes": 0, "failures": 0, "is_dead": 0}
    return changed(
        contest,
        seat,
        pools=fighter.pools | event.pools,
        attacks_rolled=fighter.attacks_rolled | event.used,
        tracked={name: value for name, value in (fighter.tracked | counted).items() if value},
    )


def revised(contest: Contest, revision: Revision, seq: int) -> Contest:
    id_, sheets, side_of = revision.sheet.id, list(contest.sheets), list(contest.side_of)
    seat, former = contest.seats[id_], contest.former_names
    if sheets[seat].name != revision.sheet.name:
        former = former | {id_: (*former.get(id_, ()), (seq, labels(sheets)[seat]))}
    sheets[seat], side_of[seat] = revision.sheet, revision.side
    contest = replace(contest, sheets=tuple(sheets), side_of=tuple(side_of), former_names=former)
    return seated(contest, seat, revision.position) if revision.position else contest


def with_side(contest: Contest, name: str | None) -> Contest:
    sides = contest.setup.sides
    if name is None or any(side.name == name for side in sides):
        return contest
    setup = replace(contest.setup, sides=(*sides, ResolvedSide(name=name, contestants=())))
    return replace(contest, setup=setup, advantage=(*contest.advantage, 0))


def contest_adjusted(contest: Contest, event: e.ContestAdjusted) -> Contest:
    stays_paused = contest.clock_paused and event.turn_seconds != 0
    return replace(
        contest,
        meta=contest.meta if event.meta is None else event.meta,
        turn_seconds=contest.turn_seconds if event.turn_seconds is None else event.turn_seconds,
        clock_paused=event.clock == "paused" if event.clock else stays_paused,
    )


def joined(contest: Contest, event: e.Joined) -> Contest:
    contest = with_side(contest, event.side)
    return put_out(entered(contest, side_named(contest, event.side), event.contestants, event), event.out)


def undone(contest: Contest, event: e.Undone | e.Reopened) -> Contest:
    assert event.restored is not None
    for revision in event.revised:
        contest = revised(contest, revision, event.seq)
    if contest.setup.sides[(sides := len(event.restored.advantage)) :]:
        contest = replace(contest, setup=replace(contest.setup, sides=contest.setup.sides[:sides]))
    present = len(event.restored.fighters)
    leaving = zip(contest.sheets[present:], contest.fighters[present:], strict=True)
    staying = list(zip(contest.sheets, contest.fighters, event.restored.fighters, strict=False))
    unhidden = (sheet.id for sheet, now, then in staying if now.hidden and not then.hidden)
    return replace(
        contest,
        **asdict(event.restored),
        sheets=contest.sheets[:present],
        departed=contest.departed
        + tuple(
            Departure(id=each.id, name=each.name, seat=seat, seq=event.seq, unknown=contest.is_unknown(seat))
            for seat, each in enumerate(contest.sheets[present:], present)
        ),
        glimpsed=tuple(
            sheet.id
            for seat, (sheet, _, then) in enumerate(staying)
            if sheet.id in contest.glimpsed or (not then.stands and _has_come(contest, seat))
        ),
        side_of=contest.side_of[:present],
        seats={id_: seat for id_, seat in contest.seats.items() if seat < present},
        withdrawn=contest.withdrawn
        | {sheet.id: event.seq for sheet, fighter in leaving if fighter.is_secret},
        once_hidden=(
            *contest.once_hidden,
            *(HiddenSpell(id=each, to=event.to, seq=event.seq) for each in unhidden),
        ),
    )


def reopened(contest: Contest, event: e.Reopened) -> Contest:
    setup = replace(contest.setup, seed=None)
    return replace(undone(contest, event), setup=setup, commitment=event.commitment)


def forked(contest: Contest, event: e.Forked) -> Contest:
    setup = replace(contest.setup, seed=None)
    # Nobody is at a fork's table yet, and its clock would play it out.
    contest = replace(contest, clock_paused=bool(contest.seconds_to_move))
    return replace(contest, setup=setup, commitment=event.commitment, undo_to=0)


def _has_come(contest: Contest, seat: int) -> bool:
    arrives, fighter = contest.sheets[seat].arrives, contest.fighters[seat]
    return arrives is not None and not fighter.absent and (fighter.stands or not contest.is_unannounced(seat))


def _granted(contest: Contest, event: e.Ruled) -> Contest:
    seat = contest.seats[event.actor]
    if event.reputation:
        known = dict.fromkeys((*contest.fighters[seat].reputations, event.skill))
        return changed(contest, seat, reputations=tuple(known))
    if event.scope == "next_roll":
        return changed(contest, seat, next_skill=event.skill, next_checks=event.checks)
    return changed(contest, seat, substitute=event.skill)


def _other_petitions(contest: Contest, actor: str) -> tuple[OpenPetition, ...]:
    return tuple(petition for petition in contest.petitions if petition.actor != actor)
