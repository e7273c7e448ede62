"""How a round starts and ends, and when the contest is over."""

from collections.abc import Mapping

from upperhand.rules.arithmetic import turn_key
from upperhand.rules.evolve import evolve
from upperhand.rules.play import rolls, seats
from upperhand.rules.play.landing import land
from upperhand.rules.play.step import OpenStep
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.commands import TableRoll
from upperhand.schemas.events import ContestEnded, InitiativeRoll, InitiativeRolled, RoundEnded
from upperhand.schemas.position import Contest, Outcome
from upperhand.schemas.setups import ResolvedSetup


def has_initiative(setup: ResolvedSetup) -> bool:
    return setup.order in ("initiative", "winner")


def open_round(step: OpenStep, shown: Mapping[int, tuple[TableRoll, str]]) -> None:
    """`shown` holds the table's rolls by seat, each with the field that gave it."""
    contest = step.contest
    rolled = {seat: _initiative(step, seat, *shown.get(seat, (None, ""))) for seat in seats.standing(contest)}
    ranked = sorted(rolled, key=lambda seat: -turn_key(rolled[seat].score, step.lot(seat), seat))
    order = seats.ids(contest, ranked)
    turns = order[:1] if contest.setup.order == "winner" else order
    step.emit(InitiativeRolled(**step.stamp(), rolls=tuple(rolled.values()), order=order, turns=turns))


def _initiative(step: OpenStep, seat: int, shown: TableRoll | None, field: str) -> InitiativeRoll:
    contest, rules = step.contest, rules_of(step.contest.setup)
    sheet, address = contest.sheets[seat], rolls.Address(seat, seat, "initiative")
    parts = rules.initiative_parts(contest.setup.world, sheet, contest.fighters[seat].traits)
    return InitiativeRoll(**rolls.score(step, address, rules.die(sheet.tactics), parts, shown, field))


def next_turn(step: OpenStep) -> int:
    """The head of the round's queue. Where the order is free, the round's lot picks it."""
    contest = step.contest
    if has_initiative(contest.setup):
        return contest.turns[0]
    return max(contest.turns, key=lambda seat: turn_key(0, step.lot(seat), seat))


def is_due_to_close(contest: Contest) -> bool:
    """Whether the round or the contest must end before anyone moves again."""
    if contest.phase not in ("initiative", "action"):
        return contest.phase == "closing"
    return (contest.phase == "action" and not contest.turns) or seats.is_decided(contest)


def close_round(step: OpenStep) -> None:
    """End the round, or the contest."""
    contest = step.contest
    if contest.phase == "action" and contest.setup.order == "simultaneous":
        event = RoundEnded(**step.stamp(), **land(step, contest.deferred), last=True)
        contest = evolve(contest, event)
        if judge(contest) is None:
            event.last, event.turns = False, seats.ids(contest, seats.standing(contest))
        step.emit(event)
    elif outcome := judge(contest):
        end(step, outcome)
    else:
        turns = None if has_initiative(contest.setup) else seats.ids(contest, seats.standing(contest))
        step.emit(RoundEnded(**step.stamp(), landed=(), out=(), turns=turns))


def end(step: OpenStep, outcome: Outcome) -> None:
    step.emit(ContestEnded(**step.stamp(), outcome=outcome, secret=step.chance.secret))


def judge(contest: Contest) -> Outcome | None:
    """None if there will be another round."""
    setup, standing = contest.setup, seats.standing_sides(contest)
    if len(standing) < 2:
        return Outcome(setup.sides[standing.pop()].name if standing else None, "last_standing", None)
    is_last = contest.round >= setup.max_rounds
    if setup.stakes == "damage":
        return Outcome(None, "round_limit", None) if is_last else None
    first, second = sorted(standing, key=lambda side: -contest.advantage[side])[:2]
    lead = contest.advantage[first] - contest.advantage[second]
    if setup.lead and lead >= setup.lead:
        return Outcome(setup.sides[first].name, "lead", lead)
    return Outcome(setup.sides[first].name if lead else None, "rounds", lead) if is_last else None
