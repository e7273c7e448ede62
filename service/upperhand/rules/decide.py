"""Commands in, events out. Each function returns a step's events and the state after them."""

from typing import assert_never

from msgspec.structs import replace

from upperhand.rules.abilities.survey import Survey
from upperhand.rules.d20.live import commands as d20
from upperhand.rules.evolve import evolve
from upperhand.rules.luck.chance import Chance, commitment_to
from upperhand.rules.luck.overruling import unbounded
from upperhand.rules.play import (
    aids,
    counters,
    effects,
    game_master,
    loop,
    moves,
    reordering,
    rolls,
    rounds,
    seats,
    teams,
)
from upperhand.rules.play.awaiting import describe_wait, is_between_moves
from upperhand.rules.play.contest_adjustments import adjust_contest, is_of_contest
from upperhand.rules.play.entering import entry
from upperhand.rules.play.step import OpenStep
from upperhand.rules.play.timeouts import time_out
from upperhand.rules.rulesets import refuse_foreign, rules_of
from upperhand.schemas import commands as c
from upperhand.schemas.errors import Invalid, WrongMoment
from upperhand.schemas.play.events import ContestStarted, Event, Forked, Noted, Passed, Yielded
from upperhand.schemas.play.position import Contest, Phase, Turning
from upperhand.schemas.setup.setups import ResolvedSetup

Decision = tuple[list[Event], Contest]

_PHASES: dict[type, Phase] = {
    c.RollInitiative: "initiative",
    c.Act: "action",
    c.Pass: "action",
    c.React: "reaction",
    c.Push: "push",
    c.RollDamage: "effect",
}
# After these, play stays exactly where it is.
_MOVES_NOTHING = (c.Note, c.Petition, c.Ruling, c.Undo, c.Reopen)


def opening(setup: ResolvedSetup, commitment: str) -> ContestStarted:
    """A contest's first event."""
    sheets = [sheet for side in setup.sides for sheet in side.contestants]
    entered = entry(setup.world, sheets, 1)
    away = {*entered["out"], *entered["absent"]}
    started = ContestStarted(
        seq=1,
        round=1,
        step=1,
        command=c.Start(),
        setup=setup,
        rules_version=setup.rules_version,
        commitment=commitment,
        **entered,
        turning=Turning() if not rules_of(setup).has_stat_blocks and Survey(sheets).needs_turns else None,
        turns=None
        if rounds.has_initiative(setup)
        else tuple(each.id for each in sheets if each.id not in away and seats.has_turn_in(1, each)),
    )
    if started.turns is not None and setup.teamwork == "together":
        contest = evolve(None, started)
        started.teams = teams.formed(contest)
        started.turns = seats.ids(contest, teams.with_turns(contest, started.teams, contest.turns))
    return started


def start(setup: ResolvedSetup, chance: Chance) -> Decision:
    """The first step: `auto` contestants play until someone `manual` is needed."""
    first = opening(setup, commitment_to(chance.secret))
    step = OpenStep(evolve(None, first), c.Start(), chance)
    step.events.append(first)
    (d20.play_on if rules_of(setup).has_stat_blocks else loop.play_on)(step)
    return step.events, step.contest


def fork(contest: Contest, origin: str, chance: Chance) -> Decision:
    """Carry on from `contest` with new dice. Nobody moves until the next command."""
    _refuse_if_ended(contest)
    step = OpenStep(contest, c.Fork(), chance)
    step.emit(Forked(**step.stamp(), origin=origin, commitment=commitment_to(chance.secret)))
    return step.events, step.contest


def decide(contest: Contest, command: c.Command, chance: Chance, earlier: Contest | None = None) -> Decision:
    """One command, and the automatic play after it.

    An undo or a reopening needs `earlier`, the state at `undo_to`. A reopening takes the chance of a new
    secret.
    """
    if not isinstance(command, c.Note | c.Reopen):
        _refuse_if_ended(contest)
    is_d20 = rules_of(contest.setup).has_stat_blocks
    step = OpenStep(contest, replace(command, expected_version=None, idempotency_key=None), chance)
    if isinstance(command, c.Timeout):
        time_out(step, d20.play_on if is_d20 else loop.play_on)
        return step.events, step.contest
    if isinstance(command, c.Adjust) and is_of_contest(command):
        adjust_contest(step, command)
        return step.events, step.contest
    if is_d20 and isinstance(command, d20.Playing):
        d20.carry_out(step, command)
        return step.events, step.contest
    (d20.check_decree if is_d20 else _check_moment)(contest, command)
    _carry_out(step, unbounded(command), earlier)
    if not isinstance(command, _MOVES_NOTHING):
        (d20.play_on if is_d20 else loop.play_on)(
            step, command.until if isinstance(command, c.Auto) else "needed"
        )
    if not step.events:
        raise WrongMoment(f"there is nothing to play: {describe_wait(contest)}", field="until")
    return step.events, step.contest


def _refuse_if_ended(contest: Contest) -> None:
    if contest.phase == "ended":
        raise WrongMoment(
            "the contest has ended; reopen it, or fork it at an earlier event, to play on",
            code="contest_ended",
        )


def _check_moment(contest: Contest, command: c.Command) -> None:
    if isinstance(command, c.Act | c.React):
        refuse_foreign(
            command,
            contest.setup.ruleset,
            "",
            d20=("level", "edge") if isinstance(command, c.Act) else ("use",),
        )
    if isinstance(command, (*_MOVES_NOTHING, c.Auto, c.End)):
        return
    if is_between_moves(contest) or _PHASES.get(type(command), contest.phase) != contest.phase:
        name = command.__struct_config__.tag
        raise WrongMoment(f"this is not the moment for {name}: {describe_wait(contest)}", field="type")


def _carry_out(step: OpenStep, command: c.Command, earlier: Contest | None) -> None:
    contest = step.contest
    match command:
        case c.Pass() if contest.counters:
            counters.decline(step, command.actor)
        case c.Act() if command.aid is not None:
            aids.give(step, aids.intend_aid(contest, command), command.roll)
        case c.Act():
            rolls.act(step, *moves.intend_action(contest, command), command.roll)
        case c.React():
            rolls.react(step, *moves.intend_reaction(contest, command), command.roll)
        case c.RollDamage():
            effects.roll_damage(step, command)
        case c.RollInitiative() if command.only:
            rounds.enter_initiative(step, _entered_rolls(contest, command))
        case c.RollInitiative():
            rounds.open_round(step, _initiative_rolls(contest, command))
        case c.Push():
            rolls.push(step, command.points, moves.push_payer(contest, command))
        case c.Pass():
            step.emit(
                Passed(**step.stamp(), actor=contest.sheets[moves.whose_turn(contest, command.actor)].id)
            )
        case c.Yield():
            seat = seats.standing_seat(contest, command.actor, "actor")
            game_master.refuse_mid_exchange(contest, seat)
            step.emit(Yielded(**step.stamp(), actor=contest.sheets[seat].id))
        case c.Auto() | c.Timeout():
            pass
        case c.Petition():
            game_master.petition(step, command)
        case c.Ruling():
            game_master.rule(step, command)
        case c.Adjust():
            game_master.adjust(step, command)
        case c.Remove():
            game_master.remove(step, command)
        case c.Delay():
            reordering.delay(step, command)
        case c.ActNow():
            reordering.act_now(step, command)
        case c.Join():
            game_master.join(step, command)
        case c.Note():
            step.emit(Noted(**step.stamp(), note=command.text, secret=command.secret))
        case c.Undo():
            game_master.undo(step, earlier)
        case c.Reopen():
            game_master.reopen(step, earlier)
        case c.End():
            game_master.end(step, command)
        case _:
            assert_never(command)


def _initiative_rolls(contest: Contest, command: c.RollInitiative) -> dict[int, tuple[c.TableRoll, str]]:
    shown = {}
    for who, roll in command.rolls.items():
        field = f"rolls.{who}"
        seat = seats.standing_seat(contest, who, field)
        if seat in contest.order:
            raise WrongMoment(f"{seats.label(contest, seat)} has a place already; use adjust", field=field)
        if seat in shown:
            raise Invalid(f"{seats.label(contest, seat)} is given two rolls; keep one", field=field)
        shown[seat] = (roll, field)
    return shown


def _entered_rolls(contest: Contest, command: c.RollInitiative) -> dict[int, tuple[c.TableRoll | None, str]]:
    only = [seats.standing_seat(contest, who, f"only[{index}]") for index, who in enumerate(command.only)]
    shown = _initiative_rolls(contest, command)
    for seat, (_, field) in shown.items():
        if seat not in only:
            raise Invalid(
                f"{seats.label(contest, seat)} is not named in only; add them, or remove this", field=field
            )
    for seat in only:
        if contest.sheets[seat].id in contest.entered:
            raise WrongMoment(
                f"{seats.label(contest, seat)} has already entered their initiative; wait for the others",
                field="only",
            )
    return {seat: shown.get(seat, (None, "")) for seat in only}
