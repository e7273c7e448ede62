"""Folds the events of `d20` play, each of which is a part of a beat."""

from msgspec.structs import replace

from upperhand.rules.folding.changes import changed, hurt, put_out, restored, with_conditions
from upperhand.schemas.play import events as e
from upperhand.schemas.play.beats import ChosenMove
from upperhand.schemas.play.position import Contest, OpenBeat, Phase

_PHASES: dict[str, Phase] = {"initiative": "initiative", "over": "closing"}


def folded(contest: Contest, event: e.Event, beat: e.Beat) -> Contest:
    opened = contest.beat or OpenBeat(choice=beat.opens or ChosenMove(), before=contest.fighters)
    contest = with_landings(contest, event)
    if beat.turn is None:
        question = event.question if isinstance(event, e.Asked) else None
        opened = replace(
            opened,
            inputs=opened.inputs + beat.inputs,
            shown=opened.shown + beat.shown,
            totals=opened.totals + beat.totals,
            told=opened.told + (question is None),
            question=question,
        )
        return replace(contest, beat=opened, phase="reaction" if question and not question.dice else "effect")
    for id_, changes in beat.changes.items():
        contest = _with_changes(contest, contest.seats[id_], changes)
    if isinstance(event, e.InitiativeRolled):
        contest = replace(contest, order=tuple(contest.seats[id_] for id_ in event.order), entered={})
    elif isinstance(event, e.RoundEnded) and not event.last:
        order = tuple(contest.seats[id_] for id_ in event.order) or contest.order
        contest = replace(contest, round=event.round + 1, order=order)
    is_acting, fighters = beat.turn.stage == "acting", contest.fighters
    to_come = contest.order[beat.turn.place + (not is_acting) :]
    return replace(
        contest,
        beat=None,
        turn=beat.turn,
        paused=beat.paused,
        phase=_PHASES.get(beat.turn.stage, "action"),
        turns=tuple([seat for seat in to_come if fighters[seat].out is None]),
        acting=to_come[0] if is_acting else None,
    )


def with_landings(contest: Contest, event: e.Event) -> Contest:
    if isinstance(event, e.Yielded):
        return put_out(contest, [event.actor], [event.actor])
    if not isinstance(event, e.Landed):
        return contest
    for landing in event.landed:
        seat = contest.seats[landing.to]
        if landing.lost:
            contest = hurt(contest, seat, landing.lost)
        elif landing.healed and landing.trait:
            contest = restored(contest, seat, {landing.trait: landing.healed}, {})
        elif landing.condition:
            contest = with_conditions(contest, seat, [landing.condition], ())
        elif landing.kind == "cure":
            contest = with_conditions(contest, seat, (), [landing.cured or ""])
    for id_ in (*event.revived, *(event.arrived if isinstance(event, e.RoundEnded) else ())):
        contest = changed(contest, contest.seats[id_], out=None, absent=False)
    return put_out(contest, event.out, event.yielded)


def _with_changes(contest: Contest, seat: int, changes: e.Changes) -> Contest:
    fighter = contest.fighters[seat]
    return changed(
        contest,
        seat,
        traits=fighter.traits if changes.hp is None else {"hp": changes.hp},
        pools=fighter.pools | changes.pools,
        attacks_rolled=fighter.attacks_rolled | changes.uses,
        tracked={name: value for name, value in (fighter.tracked | changes.tracked).items() if value},
        conditions=fighter.conditions if changes.conditions is None else changes.conditions,
    )
