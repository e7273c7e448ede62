"""How a round starts and ends, and when the contest is over."""

from collections.abc import Mapping
from functools import partial

from msgspec.structs import replace

from upperhand.rules.arithmetic import turn_key
from upperhand.rules.folding.changes import landed
from upperhand.rules.folding.rounds import round_ended
from upperhand.rules.play import abilities, conditions, rolls, seats, teams
from upperhand.rules.play.cast import cast_of
from upperhand.rules.play.landing import AID_KINDS, land_in
from upperhand.rules.play.step import OpenStep
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.commands import TableRoll
from upperhand.schemas.play.events import (
    ContestEnded,
    InitiativeEntered,
    InitiativeRoll,
    InitiativeRolled,
    RoundEnded,
)
from upperhand.schemas.play.position import Contest, Outcome
from upperhand.schemas.setup.setups import ResolvedSetup


def has_initiative(setup: ResolvedSetup) -> bool:
    return setup.order in ("initiative", "winner", "fixed")


def yet_to_roll(contest: Contest) -> list[int]:
    return [seat for seat in rollers(contest) if contest.sheets[seat].id not in contest.entered]


def rollers(contest: Contest) -> list[int]:
    """In a fixed order, only those who have no place in it yet."""
    placed = set(contest.order)
    return [seat for seat in seats.standing(contest) if seat not in placed]


def shared_rolls(contest: Contest, shown: Mapping[int, TableRoll | None]) -> dict[int, TableRoll]:
    """By seat. The table's roll for one of a group holds for those of it who have none of their own."""
    first, own = cast_of(contest).rolling_as, {seat: roll for seat, roll in shown.items() if roll is not None}
    of_group = {first[seat]: own[seat] for seat in sorted(own, reverse=True)}
    return {seat: of_group[lead] for seat, lead in enumerate(first) if lead in of_group} | own


def entered_rolls(contest: Contest) -> dict[int, TableRoll | None]:
    return {contest.seats[id_]: roll for id_, roll in contest.entered.items()}


def enter_initiative(step: OpenStep, shown: Mapping[int, tuple[TableRoll | None, str]]) -> None:
    """Note these contestants' rolls, or that the server is to make them, until the round opens."""
    for seat, (roll, field) in shown.items():
        _initiative(step, seat, roll, field)
    entered = {step.contest.sheets[seat].id: roll for seat, (roll, _) in shown.items()}
    step.emit(InitiativeEntered(**step.stamp(), rolls=entered))


def open_round(step: OpenStep, shown: Mapping[int, tuple[TableRoll | None, str]]) -> None:
    """Roll initiative. `shown` holds the table's rolls by seat, each with the field that gave it."""
    contest = step.contest
    given: dict[int, TableRoll] = {}
    if shown or contest.entered:
        for seat, (roll, field) in shown.items():
            _initiative(step, seat, roll, field)
        given = shared_rolls(
            contest, entered_rolls(contest) | {seat: each[0] for seat, each in shown.items()}
        )
    rolled = {seat: _initiative(step, seat, given.get(seat), "rolls") for seat in rollers(contest)}
    ranked = _ranked(step, rolled)
    if contest.order:
        scores = {seat: contest.fighters[seat].initiative or 0 for seat in contest.order}
        scores |= {seat: rolled[seat].score for seat in ranked}
        ranked = sorted(scores, key=lambda seat: -scores[seat])
    turns = [
        seat
        for seat in ranked
        if contest.fighters[seat].stands and seats.has_turn_in(contest.round, contest.sheets[seat])
    ]
    turns = teams.with_turns(contest, formed := teams.formed(contest), turns)
    if contest.setup.order == "winner":
        turns = [seat for seat in turns if not conditions.is_stunned(contest.fighters[seat])][:1]
    step.emit(
        InitiativeRolled(
            **step.stamp(),
            rolls=tuple(rolled.values()),
            order=seats.ids(contest, ranked),
            turns=seats.ids(contest, turns),
            teams=formed,
        )
    )


def _ranked(step: OpenStep, rolled: Mapping[int, InitiativeRoll]) -> list[int]:
    """A lot only breaks ties, so only those who tie draw theirs."""
    by_score: dict[int, list[int]] = {}
    for seat, roll in rolled.items():
        by_score.setdefault(roll.score, []).append(seat)
    ranked = []
    for score, tied in sorted(by_score.items(), reverse=True):
        ranked += tied if len(tied) == 1 else sorted(tied, key=partial(_place, step, score), reverse=True)
    return ranked


def _place(step: OpenStep, score: int, seat: int) -> int:
    first = cast_of(step.contest).rolling_as[seat]
    return turn_key(score, step.chance.fraction(step.contest.round, first, first, "lot"), seat)


def _initiative(step: OpenStep, seat: int, shown: TableRoll | None, field: str) -> InitiativeRoll:
    contest, rules = step.contest, rules_of(step.contest.setup)
    sheet, first = contest.sheets[seat], cast_of(contest).rolling_as[seat]
    parts = rules.initiative_parts(contest.setup.world, sheet, contest.fighters[seat].traits)
    roll = rolls.score(
        step, rolls.Address(first, first, "initiative"), rules.die(sheet.tactics), parts, shown, field
    )
    return roll if first == seat else replace(roll, actor=sheet.id)


def next_turn(step: OpenStep) -> int:
    """The head of the round's queue. Where the order is free, the round's lot picks it."""
    contest = step.contest
    if contest.acting is not None:
        return contest.acting
    if has_initiative(contest.setup):
        return contest.turns[0]
    # A round's queue only shrinks, so the places of those in it are worked out once.
    if contest.round not in step.places:
        step.places = {contest.round: {seat: _place(step, 0, seat) for seat in contest.turns}}
    return max(contest.turns, key=step.places[contest.round].__getitem__)


def is_due_to_close(contest: Contest) -> bool:
    """Whether the round or the contest must end before anyone moves again."""
    if contest.phase not in ("initiative", "action"):
        return contest.phase == "closing"
    return (contest.phase == "action" and not contest.turns) or seats.is_decided(contest)


def close_round(step: OpenStep) -> None:
    """End the round, or the contest. A last round in which nothing lands needs no event of its own."""
    contest, event = step.contest, RoundEnded(**step.stamp(), landed=(), out=(), last=True)
    waited = contest.phase == "action" and contest.setup.order == "simultaneous"
    after = contest
    if waited:
        aids_first = sorted(contest.deferred, key=lambda impact: impact.kind not in AID_KINDS)
        land_in(event, step, aids_first)
        after = landed(contest, event)
    if contest.phase == "action" and not seats.is_decided(after):
        firing = abilities.Firing(step, after)
        for seat in seats.standing(after):
            if abilities.has_any(after, seat):
                firing.land_rows("round_end", abilities.Occasion(seat))
        firing.add_to(event)
        after = firing.contest
    if (
        contest.phase == "action"
        and (ongoing := list(conditions.ongoing(after)))
        and not seats.is_decided(after)
    ):
        land_in(event, step, ongoing, after)
        after = landed(contest, event)
    outcome = judge(after)
    if outcome and not (waited or event.landed or event.fired):
        end(step, outcome)
        return
    event.expired = conditions.expiring(after)
    if outcome is None:
        event.last, event.arrived = False, seats.ids(after, arriving := _arriving(after))
        due = sorted([*seats.standing(after), *arriving])
        if is_placed := set(due).issubset(contest.order):
            due = sorted(due, key=contest.order.index)
        if is_placed or not has_initiative(contest.setup):
            event.teams = teams.formed(round_ended(contest, event)) if seats.has_teams(contest) else ()
            event.turns = seats.ids(after, teams.with_turns(after, event.teams, due))
    step.emit(event)


def _arriving(contest: Contest) -> list[int]:
    """The latecomers of the next round. Those of a beaten side never come."""
    due = [
        seat
        for seat, sheet in enumerate(contest.sheets)
        if sheet.arrives == contest.round + 1 and contest.fighters[seat].absent
    ]
    unbeaten = seats.standing_sides(contest) if due else ()
    return [seat for seat in due if contest.side_of[seat] in unbeaten]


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
    held = {
        side: seats.chips_of(contest, side) if setup.stakes == "chips" else contest.advantage[side]
        for side in standing
    }
    first, second = sorted(standing, key=lambda side: -held[side])[:2]
    lead = held[first] - held[second]
    if 0 < (setup.sides[first].lead or setup.lead or 0) <= lead:
        return Outcome(setup.sides[first].name, "lead", lead)
    return Outcome(setup.sides[first].name if lead else None, "rounds", lead) if is_last else None
