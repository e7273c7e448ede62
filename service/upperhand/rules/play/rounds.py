"""How a round starts and ends, and when the contest is over."""

from collections.abc import Mapping

from upperhand.rules.arithmetic import attribute_modifier, turn_key
from upperhand.rules.evolve import evolve
from upperhand.rules.luck import cards, dice
from upperhand.rules.play import rolls, seats
from upperhand.rules.play.landing import land
from upperhand.rules.play.step import OpenStep
from upperhand.rules.setup.sheets import quality_level
from upperhand.schemas.commands import TableRoll
from upperhand.schemas.events import ContestEnded, InitiativeRoll, InitiativeRolled, RoundEnded
from upperhand.schemas.position import Contest, Outcome
from upperhand.schemas.setups import ResolvedSetup


def has_initiative(setup: ResolvedSetup) -> bool:
    return setup.order in ("initiative", "winner")


def roll_initiative(step: OpenStep, shown: Mapping[int, tuple[TableRoll, str]]) -> None:
    """`shown` holds the table's rolls by seat, each with the field that gave it."""
    contest = step.contest
    rolled = {seat: _initiative(step, seat, *shown.get(seat, (None, ""))) for seat in seats.standing(contest)}
    ranked = sorted(rolled, key=lambda seat: -turn_key(rolled[seat].score, step.lot(seat), seat))
    order = seats.ids(contest, ranked)
    turns = order[:1] if contest.setup.order == "winner" else order
    step.emit(InitiativeRolled(**step.stamp(), rolls=tuple(rolled.values()), order=order, turns=turns))


def _initiative(step: OpenStep, seat: int, shown: TableRoll | None, field: str) -> InitiativeRoll:
    contest = step.contest
    sheet, die = contest.sheets[seat], None
    if contest.setup.ruleset == "dice":
        die = dice.parse(sheet.tactics.die or dice.USUAL_DIE)
        parts = {
            "attribute": attribute_modifier(contest.fighters[seat].traits[contest.setup.world.roles["BS"]])
        }
    else:
        parts = {
            "level": quality_level(sheet, cards.INITIATIVE_SKILL),
            "wounds": -rolls.penalty(contest, seat),
        }
    return InitiativeRoll(
        **rolls.score(step, rolls.Address(seat, seat, "initiative"), die, parts, shown, field)
    )


def is_due_to_close(contest: Contest) -> bool:
    """Whether the round or the contest must end before anyone moves again."""
    if contest.phase not in ("initiative", "action"):
        return contest.phase == "closing"
    return (contest.phase == "action" and not contest.turns) or seats.is_decided(contest)


def close(step: OpenStep) -> None:
    """End the round, or the contest."""
    contest = step.contest
    if contest.phase == "action" and contest.setup.order == "simultaneous":
        event = RoundEnded(**step.stamp(), **land(step, contest.deferred), last=True)
        contest = evolve(contest, event)
        if outcome_at_round_end(contest) is None:
            event.last, event.turns = False, seats.ids(contest, seats.standing(contest))
        step.emit(event)
    elif outcome := outcome_at_round_end(contest):
        end(step, outcome)
    else:
        turns = None if has_initiative(contest.setup) else seats.ids(contest, seats.standing(contest))
        step.emit(RoundEnded(**step.stamp(), landed=(), out=(), turns=turns))


def end(step: OpenStep, outcome: Outcome) -> None:
    step.emit(ContestEnded(**step.stamp(), outcome=outcome, secret=step.chance.secret))


def outcome_at_round_end(contest: Contest) -> Outcome | None:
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
