"""The loop of live play: beat after beat, until a person is needed."""

from typing import Any

from msgspec.structs import replace

from upperhand.rules.d20 import words as w
from upperhand.rules.d20.building.fights import held_as, make_choice, tracked_of, turn_of
from upperhand.rules.d20.live.table import Table, Unanswered
from upperhand.rules.d20.records import Fight, Fighter
from upperhand.rules.d20.steps import tactics, turns
from upperhand.rules.folding.beats import with_landings
from upperhand.rules.play.step import OpenStep
from upperhand.schemas.commands import Until
from upperhand.schemas.play import events as e
from upperhand.schemas.play.beats import ChosenMove, Question
from upperhand.schemas.play.position import Contest, Outcome


def yet_to_roll(contest: Contest, fight: Fight) -> list[int]:
    """Those who are to roll initiative before the next beat, and have not entered theirs."""
    if fight.stage != w.INITIATIVE or fight.is_untidy or fight.sides_standing < 2:
        return []
    rolling = (each.seat for each in fight.fighters if turns.must_roll(each))
    return [seat for seat in rolling if contest.sheets[seat].id not in contest.entered]


def awaits_move(fight: Fight) -> bool:
    """Whether the actor has something to choose. A turn with nothing left in it ends by itself."""
    return turns.needs_choice(fight) and turns.has_move(fight, fight.actor)


def play_on(step: OpenStep, fight: Fight, table: Table, until: Until = "needed") -> None:
    """Play for everyone `until` then, and after that until someone manual is needed or the step is full."""
    step.plays_for_all = until != "needed"
    while fight.stage != w.OVER:
        contest, round_ = step.contest, fight.round
        if contest.paused and step.events:
            return
        if not step.plays_for_all and _needs_person(step, fight, table):
            return
        # Playing for someone who was awaited is an exchange too, and must not run on into the next turn.
        was_awaited = until == "exchange" and (contest.beat is not None or _is_by_hand(contest, fight))
        had_move = play_beat(step, fight, table) or was_awaited
        if step.contest.beat:
            return
        if had_move if until == "exchange" else until == "round" and fight.round > round_:
            step.plays_for_all = False
    sides = step.contest.setup.sides
    reason: Any = (
        "round_limit" if fight.result == w.OUT_OF_ROUNDS or fight.sides_standing > 1 else "last_standing"
    )
    winner = next((sides[each.number - 1].name for each in fight.sides if each.standing), None)
    outcome = Outcome(winner if reason == "last_standing" else None, reason, None)
    step.emit(e.ContestEnded(**step.stamp(), outcome=outcome, secret=step.chance.secret))


def _is_by_hand(contest: Contest, fight: Fight) -> bool:
    return contest.fighters[fight.actor.seat].control == "manual" and awaits_move(fight)


def _needs_person(step: OpenStep, fight: Fight, table: Table) -> bool:
    contest = step.contest
    if contest.beat:
        question = contest.beat.question
        seat = contest.seats[question.actor] if question else None
        return seat is not None and (
            not step.plays_for(seat) if question and question.dice else table.is_asked(seat)
        )
    if not all(map(step.plays_for, yet_to_roll(contest, fight))):
        return True
    return not step.plays_for(fight.actor.seat) and awaits_move(fight)


def play_beat(step: OpenStep, fight: Fight, table: Table, choice: ChosenMove | None = None) -> bool:
    """Play the open beat on, or a new one. Returns whether it was a move."""
    contest, is_turn = step.contest, turns.needs_choice(fight)
    fight.table, actor = table, fight.actor
    table.begin()
    lots: tuple[int, ...] = ()
    if contest.beat:
        choice = contest.beat.choice
    elif choice:
        make_choice(fight, contest, choice)
    elif is_turn and step.plays_for(actor.seat):
        tactics.choose(fight)
        lots = tuple(table.log.inputs)
        table.begin()
        ids = tuple(contest.sheets[each.seat].id for each in fight.targets)
        choice = (
            ChosenMove(move=fight.move.name, targets=ids, level=fight.level) if fight.move else ChosenMove()
        )
    else:
        choice, fight.move = ChosenMove(), None
    table.take(choice)
    log, question = table.log, None
    log.table_initiative = (
        {seat for seat, shown in enumerate(fight.entered) if shown} if fight.stage == w.INITIATIVE else set()
    )
    log.touched.add(actor)
    if choice.passes:
        log.passed(actor)
    try:
        turns.play_beat(fight)
        log.close()
    except Unanswered as stop:
        question = stop.question
    _emit(step, fight, table, choice, lots, question, contest.sheets[actor.seat].id)
    return choice.move is not None


def _emit(
    step: OpenStep,
    fight: Fight,
    table: Table,
    choice: ChosenMove,
    lots: tuple[int, ...],
    question: Question | None,
    actor: str,
) -> None:
    """Emit those of the beat's events that are new. The last closes it, or asks its question."""
    log, opened, stamp = table.log, step.contest.beat, step.stamp()
    told = log.told[opened.told if opened else 0 :]
    if question:
        told.append((e.Asked(**stamp, question=question, actor=question.actor), 0))
    elif not told:
        told.append(
            (
                e.Turned(**stamp, ended=(actor,), landed=(), out=())
                if choice.move is None
                else e.Triggered(**stamp, landed=(), out=()),
                0,
            )
        )
    had = len(opened.inputs) if opened else 0
    for index, (event, count) in enumerate(told):
        is_last = index + 1 == len(told)
        count = len(log.inputs) if is_last else max(count, had)
        for name, value in step.stamp().items():
            setattr(event, name, value)
        closes = is_last and not question
        event.beat = e.Beat(
            lots=lots if index == 0 else (),
            inputs=tuple(log.inputs[had:count]),
            shown=tuple(place for place in log.shown if had <= place < count),
            totals=tuple(place for place in log.totals if had <= place < count),
            opens=None if opened or index or closes else choice,
        )
        had = count
        if closes:
            landed = with_landings(step.contest, event)
            changed = (
                (each.seat, _changes(landed, each))
                for each in sorted(log.touched, key=lambda each: each.seat)
            )
            event.beat = replace(
                event.beat,
                turn=turn_of(fight),
                changes={landed.sheets[seat].id: each for seat, each in changed if each != _NO_CHANGES},
                paused=step.is_full and fight.stage != w.OVER,
            )
        step.emit(event)


_NO_CHANGES = e.Changes()


def _changes(contest: Contest, fighter: Fighter) -> e.Changes:
    """Where the fighter differs from what the beat's events have left of them."""
    position, creature, tracked = (
        contest.fighters[fighter.seat],
        fighter.creature,
        tracked_of(contest, fighter),
    )
    pools, uses, first_use = (
        {},
        {},
        min((move.cell for move in creature.moves if move.cell >= 0), default=len(fighter.left)),
    )
    for cell, (name, start, left) in enumerate(
        zip(creature.cell_names, creature.starts, fighter.left, strict=True)
    ):
        if cell < first_use and left != position.pools.get(name, start):
            pools[name] = left
        elif cell >= first_use and start - left != position.attacks_rolled.get(name, 0):
            uses[name] = start - left
    if fighter.temporary != position.pools.get(w.TEMPORARY, 0):
        pools[w.TEMPORARY] = fighter.temporary
    conditions = None
    if [each.status.definition.name for each in fighter.held] != [each.name for each in position.conditions]:
        conditions = tuple(
            held_as(each.status.definition, each.until, contest.sheets[each.source.seat].id)
            for each in fighter.held
        )
    return e.Changes(
        hp=None if fighter.hp == position.traits[w.HP] else fighter.hp,
        pools=pools,
        uses=uses,
        tracked={
            name: tracked.get(name, 0)
            for name in {**position.tracked, **tracked}
            if tracked.get(name) != position.tracked.get(name)
        },
        conditions=conditions,
    )
