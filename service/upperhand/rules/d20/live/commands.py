"""Carries out the commands of play. The GM's are the same in every ruleset."""

from upperhand.rules.d20 import words as w
from upperhand.rules.d20.building.fights import fight_of, make_choice
from upperhand.rules.d20.live import choices, loop
from upperhand.rules.d20.live.table import Table, d20_faces
from upperhand.rules.d20.records import Fight, Room
from upperhand.rules.d20.steps import luck, turns
from upperhand.rules.play import revising, rounds, seats, supplies
from upperhand.rules.play.step import OpenStep
from upperhand.rules.rulesets.fields import first_given
from upperhand.schemas import commands as c
from upperhand.schemas.errors import Invalid, WrongMoment
from upperhand.schemas.play import events as e
from upperhand.schemas.play.beats import ChosenMove
from upperhand.schemas.play.position import Contest

Playing = c.RollInitiative | c.Act | c.Pass | c.React | c.RollDamage
_ANSWERS = {
    c.RollInitiative: "initiative",
    c.Act: "act",
    c.Pass: "act",
    c.React: "react",
    c.RollDamage: "damage",
}
_EVERY_COMMAND = {"expected_version", "idempotency_key", "actor", "flavor", "overrule"}
_FIELDS = {
    c.Act: {
        "attack",
        "aid",
        "target",
        "targets",
        "level",
        "roll",
        "modifier",
        "edge",
        "damage_roll",
        "heal_roll",
        "ask_damage",
    },
    c.React: {"roll", "use"},
}
_BARE = {c.Act: c.Act(), c.React: c.React()}


def fight_now(contest: Contest) -> Fight:
    fight = fight_of(contest)
    _show_initiative(contest, fight, {})
    return fight


def _show_initiative(contest: Contest, fight: Fight, shown: dict[int, int]) -> None:
    if contest.entered or shown:
        for seat, roll in rounds.shared_rolls(contest, {**rounds.entered_rolls(contest), **shown}).items():
            fight.entered[seat] = d20_faces(roll, 0)[0] * turns.must_roll(fight.fighters[seat])


def fight_after(contest: Contest, move: c.Act | c.React | c.Push | c.Pass | None) -> Fight:
    """For the kernel: the fight as it stands, with `move` chosen."""
    fight = fight_now(contest)
    if contest.outcome or fight.stage == w.OVER:
        winner = contest.outcome.winner if contest.outcome else None
        standing = [side.number for side in fight.sides if side.standing]
        named = [number for number, side in enumerate(contest.setup.sides, 1) if side.name == winner]
        left = named if contest.outcome else standing
        fight.stage, fight.result = w.OVER, left[0] if len(left) == 1 else w.DRAW
        if len(standing) > 1 and not named and contest.round >= contest.setup.max_rounds:
            fight.result = w.OUT_OF_ROUNDS
    elif isinstance(move, c.Act | c.Pass):
        make_choice(
            fight,
            contest,
            choices.choice_of(contest, fight, move) if isinstance(move, c.Act) else ChosenMove(),
        )
    elif isinstance(move, c.React) and move.use is not None:
        fight.script = Room(len(fight.script) + 1, [luck.YES if move.use else luck.NO, *fight.script])
    return fight


def play_on(step: OpenStep, until: c.Until = "needed") -> None:
    if step.contest.outcome is None:
        fight = fight_now(step.contest)
        loop.play_on(step, fight, Table(step, fight), until)


def carry_out(step: OpenStep, command: Playing) -> None:
    """The command, and the automatic play after it."""
    contest, fight = step.contest, fight_now(step.contest)
    _check(contest, fight, command)
    table = Table(step, fight, command if isinstance(command, c.React | c.RollDamage) else None)
    if isinstance(command, c.RollInitiative):
        _enter_initiative(step, fight, command)
        if not command.only:
            loop.play_beat(step, fight, table)
    elif isinstance(command, c.Pass):
        loop.play_beat(step, fight, table, ChosenMove(passes=True))
    else:
        loop.play_beat(
            step,
            fight,
            table,
            choices.choice_of(contest, fight, command) if isinstance(command, c.Act) else None,
        )
    told = next((each for each in step.events if isinstance(each, e.Acted | e.Reacted | e.Aided)), None)
    if told and isinstance(command, c.RollCommand):
        told.flavor = command.flavor
    if not step.contest.beat:
        loop.play_on(step, fight, table)


def check_decree(contest: Contest, command: c.Command) -> None:
    """An open beat is played again from its start, so nothing that it depends on may change."""
    if isinstance(command, c.Push | c.Petition | c.Ruling):
        name = command.__struct_config__.tag
        raise Invalid(
            f"{name} belongs to the dice and cards rulesets; d20 has no effort and no skills", field="type"
        )
    if isinstance(command, c.Adjust) and command.hindrance is not None:
        raise Invalid("d20 has no hindrance; give a condition, or a modifier", field="hindrance")
    is_change = isinstance(command, c.Adjust) and first_given(
        command,
        (
            "hurt",
            "heal",
            "modifier",
            "conditions",
            "cure",
            "unseen",
            "initiative",
            *revising.BEARING_ON_PLAY,
            *supplies.FIELDS,
        ),
    )
    if contest.beat and (is_change or isinstance(command, c.Join | c.Yield | c.Remove | c.Delay | c.ActNow)):
        raise WrongMoment("a move is being played; finish that first, or send undo", field="type")


def _check(contest: Contest, fight: Fight, command: Playing) -> None:
    due, name = choices.awaited(contest, fight, with_moves=False), command.__struct_config__.tag
    if due is None or contest.paused or due.command != _ANSWERS[type(command)]:
        who = f" from {seats.label(contest, contest.seats[due.contestant])}" if due and due.contestant else ""
        wanted = due.command + who if due and not contest.paused else "auto"
        raise WrongMoment(
            f"this is not the moment for {name}: the contest awaits {wanted}; send that", field="type"
        )
    actor = getattr(command, "actor", None)
    if (
        actor
        and due.contestant
        and contest.sheets[seats.seat_of(contest, actor, "actor")].id != due.contestant
    ):
        raise WrongMoment(
            f"the contest awaits {seats.label(contest, contest.seats[due.contestant])}; name them",
            field="actor",
        )
    if isinstance(command, c.Act | c.React):
        for field in sorted(set(command.__struct_fields__) - _EVERY_COMMAND - _FIELDS[type(command)]):
            if getattr(command, field) != getattr(_BARE[type(command)], field):
                known = ", ".join(sorted(_FIELDS[type(command)]))
                raise Invalid(f"{name} takes no {field} in the d20 ruleset; it takes {known}", field=field)
    if isinstance(command, c.React):
        idle = "use" if due.save else "roll"
        if getattr(command, idle) is not None:
            asked = (
                f"a {due.save} save, so give roll"
                if due.save
                else f"whether to use {due.ability}, so give use"
            )
            raise Invalid(f"the contest asks for {asked}, or nothing", field=idle)


def _enter_initiative(step: OpenStep, fight: Fight, command: c.RollInitiative) -> None:
    contest, shown = step.contest, {}
    rolling = [each.seat for each in fight.fighters if turns.must_roll(each)]
    named = [(who, f"rolls.{who}") for who in command.rolls] + [(who, "only") for who in command.only]
    for who, field in named:
        seat = seats.seat_of(contest, who, field)
        if seat not in rolling or (command.only and contest.sheets[seat].id in contest.entered):
            raise WrongMoment(
                f"{seats.label(contest, seat)} has no initiative to roll now; leave them out", field=field
            )
        if field != "only":
            if seat in shown:
                raise Invalid(f"{seats.label(contest, seat)} is given two rolls; keep one", field=field)
            shown[seat] = d20_faces(command.rolls[who], 0, field)[0]
    _show_initiative(contest, fight, shown)
    if command.only:
        only = [seats.seat_of(contest, who, "only") for who in command.only]
        if beyond := shown.keys() - set(only):
            raise Invalid(
                f"{seats.label(contest, min(beyond))} is not named in only; add them", field="rolls"
            )
        step.emit(
            e.InitiativeEntered(
                **step.stamp(), rolls={contest.sheets[seat].id: shown.get(seat) for seat in only}
            )
        )
