"""The changes to contestants that many kinds of event make."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from upperhand.rules import implied
from upperhand.rules.abilities.survey import pools_of
from upperhand.schemas.play import events as e
from upperhand.schemas.play.position import (
    Contest,
    ContestantPosition,
    HeldCondition,
)
from upperhand.schemas.setup.setups import ResolvedContestant


def entered(
    contest: Contest, side: int, sheets: tuple[ResolvedContestant, ...], event: e.ContestStarted | e.Joined
) -> Contest:
    fighters = tuple(
        ContestantPosition(
            traits=event.traits.get(sheet.id) or implied.traits(contest.setup.world, sheet),
            control=sheet.control,
            hidden=sheet.hidden,
            unseen=sheet.unseen,
            modifier=sheet.modifier,
            substitute=sheet.substitute,
            reacts=sheet.reacts,
            # Until `put_out`, for a latecomer who enters already out.
            absent=sheet.id in event.absent or bool(sheet.arrives and sheet.id in event.out),
            conditions=event.conditions.get(sheet.id, ()),
            first_round=event.first_round if isinstance(event, e.Joined) else None,
            pools={name: pool.size - pool.spent for name, pool in pools_of(sheet).items()},
            chips=sheet.chips,
        )
        for sheet in sheets
    )
    return replace(
        contest,
        turning=event.turning or contest.turning,
        fighters=contest.fighters + fighters,
        sheets=contest.sheets + sheets,
        side_of=contest.side_of + (side,) * len(sheets),
        seats=contest.seats | {sheet.id: seat for seat, sheet in enumerate(sheets, len(contest.sheets))},
    )


def landed(contest: Contest, event: e.Landed) -> Contest:
    if event.fired:
        contest = paid(contest, event.fired)
    for landing in event.landed:
        if landing.pool:
            change = -landing.absorbed or landing.points or 0
            contest = pooled(contest, contest.seats[landing.to], {landing.pool: change})
        if landing.kind == "advantage":
            advantage = list(contest.advantage)
            advantage[side_named(contest, landing.to)] += landing.points or 0
            contest = replace(contest, advantage=tuple(advantage))
        elif landing.kind == "chips":
            for id_, sign in ((landing.by, 1), (landing.to, -1)):
                held = contest.fighters[contest.seats[id_]].chips or 0
                contest = changed(contest, contest.seats[id_], chips=held + sign * (landing.points or 0))
        elif landing.kind == "hindrance":
            contest = changed(contest, contest.seats[landing.to], hindrance=landing.points)
        elif landing.lost:
            contest = hurt(contest, contest.seats[landing.to], landing.lost)
        elif landing.healed and (trait := landing.trait):
            contest = restored(
                contest, contest.seats[landing.to], {trait: landing.healed}, {trait: landing.healed_fatigue}
            )
        elif landing.condition:
            contest = with_conditions(contest, contest.seats[landing.to], [landing.condition], ())
        elif landing.cured:
            contest = with_conditions(contest, contest.seats[landing.to], (), [landing.cured])
    for id_ in event.revived:
        contest = changed(contest, contest.seats[id_], out=None)
    return put_out(contest, event.out, event.yielded) if event.out else contest


def paid(contest: Contest, fired: Iterable[e.Fired]) -> Contest:
    """What abilities cost. Where one costs the reaction or fires once, turns are followed."""
    for each in fired:
        seat, turning = contest.seats[each.by], contest.turning
        if each.spend:
            contest = pooled(contest, seat, {each.spend: -1})
        if turning and (each.reaction or each.once):
            reacted = turning.reacted + (seat,) * each.reaction
            once = turning.once + ((seat, each.ability),) * each.once
            contest = replace(contest, turning=replace(turning, reacted=reacted, once=once))
    return contest


def pooled(contest: Contest, seat: int, change: Mapping[str, int]) -> Contest:
    return changed(contest, seat, pools=added(contest.fighters[seat].pools, change))


def spent(contest: Contest, seat: int, points: Mapping[str, int]) -> Contest:
    return pooled(contest, seat, {pool: -cost for pool, cost in points.items()}) if points else contest


def tired(contest: Contest, seat: int, lost: Mapping[str, int]) -> Contest:
    fighter = contest.fighters[seat]
    return changed(
        contest, seat, traits=_lowered(contest, fighter.traits, lost), fatigue=added(fighter.fatigue, lost)
    )


def with_conditions(
    contest: Contest, seat: int, given: Sequence[HeldCondition], ended: Iterable[str]
) -> Contest:
    gone = {*ended, *(each.name for each in given)}
    kept = (each for each in contest.fighters[seat].conditions if each.name not in gone)
    return changed(contest, seat, conditions=(*kept, *given))


def hurt(contest: Contest, seat: int, lost: Mapping[str, int]) -> Contest:
    fighter = contest.fighters[seat]
    traits = _lowered(contest, fighter.traits, lost)
    return seated(contest, seat, replace(fighter, traits=traits, damage=added(fighter.damage, lost)))


def _lowered(contest: Contest, traits: Mapping[str, int], lost: Mapping[str, int]) -> dict[str, int]:
    lowered = dict(traits)
    for trait, points in lost.items():
        had = traits[trait] if trait in traits else implied.unlisted_skill(contest.setup.world, trait)
        lowered[trait] = had - points
    return lowered


def restored(contest: Contest, seat: int, healed: Mapping[str, int], rested: Mapping[str, int]) -> Contest:
    """`rested` is the part of `healed` that was fatigue. What no ledger holds was lost earlier."""
    fighter = contest.fighters[seat]
    damage, fatigue = dict(fighter.damage), dict(fighter.fatigue)
    for trait, points in healed.items():
        for ledger, part in ((damage, points - rested.get(trait, 0)), (fatigue, rested.get(trait, 0))):
            if (rest := ledger.pop(trait, 0) - part) > 0:
                ledger[trait] = rest
    return changed(contest, seat, traits=added(fighter.traits, healed), damage=damage, fatigue=fatigue)


def put_out(contest: Contest, out: Iterable[str], yielded: Iterable[str] = ()) -> Contest:
    for id_ in out:
        seat = contest.seats[id_]
        if contest.fighters[seat].absent:
            contest = replace(contest, kept_away=tuple(dict.fromkeys((*contest.kept_away, id_))))
        elif contest.fighters[seat].stands and contest.is_unannounced(seat):
            contest = replace(contest, glimpsed=tuple(dict.fromkeys((*contest.glimpsed, id_))))
        contest = turn_used(
            changed(contest, seat, out="yielded" if id_ in yielded else "down", conditions=(), absent=False),
            seat,
        )
    return contest


def action_used(contest: Contest, seat: int, event: e.Rolled | e.Aided) -> Contest:
    if event.actions_left:
        return changed(contest, seat, actions_used=event.actions_used + 1)
    return turn_used(contest, seat)


def turn_used(contest: Contest, seat: int) -> Contest:
    if seat not in contest.turns:
        return contest
    if contest.fighters[seat].actions_used:
        contest = changed(contest, seat, actions_used=0)
    place, acting = contest.turns.index(seat), None if contest.acting == seat else contest.acting
    return replace(contest, turns=contest.turns[:place] + contest.turns[place + 1 :], acting=acting)


def changed(contest: Contest, seat: int, **changes: Any) -> Contest:
    return seated(contest, seat, replace(contest.fighters[seat], **changes))


def seated(contest: Contest, seat: int, fighter: ContestantPosition) -> Contest:
    fighters = list(contest.fighters)
    fighters[seat] = fighter
    return replace(contest, fighters=tuple(fighters))


def side_named(contest: Contest, name: str) -> int:
    return [side.name for side in contest.setup.sides].index(name)


def added(counts: Mapping[str, int], more: Mapping[str, int]) -> dict[str, int]:
    total = dict(counts)
    for name, points in more.items():
        total[name] = total.get(name, 0) + points
    return total
