"""Folds events into state. Nothing here rolls or rules: events hold the outcomes."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import replace

from upperhand.rules.folding import beats, game_master, rounds, turns
from upperhand.rules.folding.changes import changed, tired
from upperhand.rules.folding.turns import open_exchange
from upperhand.schemas.play import events as e
from upperhand.schemas.play.position import Contest

__all__ = ["FOLDS", "evolve", "open_exchange", "replay", "tired"]

# For every kind of event but the first, outside the beats of `d20`.
FOLDS: dict[type[e.Event], Callable[[Contest, Any], Contest]] = {
    e.InitiativeEntered: rounds.initiative_entered,
    e.InitiativeRolled: rounds.initiative_rolled,
    e.Reordered: rounds.reordered,
    e.RoundEnded: rounds.round_ended,
    e.ContestEnded: rounds.ended,
    e.Acted: turns.acted,
    e.Reacted: turns.reacted,
    e.Pushed: turns.pushed,
    e.DamageRolled: turns.damage_rolled,
    e.FatigueSpent: turns.fatigued,
    e.Effect: turns.settled,
    e.Aided: turns.aided,
    e.Turned: turns.turned,
    e.Passed: turns.passed,
    e.Yielded: turns.yielded,
    e.Noted: game_master.noted,
    e.Petitioned: game_master.petitioned,
    e.Ruled: game_master.ruled,
    e.Adjusted: game_master.adjusted,
    e.ContestAdjusted: game_master.contest_adjusted,
    e.TimedOut: game_master.noted,
    e.Joined: game_master.joined,
    e.Undone: game_master.undone,
    e.Reopened: game_master.reopened,
    e.Forked: game_master.forked,
}


def replay(events: Iterable[e.Event], contest: Contest | None = None) -> Contest:
    """The state after `events`, from the start or from a snapshot."""
    for event in events:
        contest = evolve(contest, event)
    if contest is None:
        raise ValueError("a contest has at least one event")
    return contest


def evolve(contest: Contest | None, event: e.Event) -> Contest:
    """The state just after `event`."""
    if contest is None and type(event) is e.ContestStarted:
        return rounds.started(event)
    if contest is None or type(event) is e.ContestStarted:
        raise ValueError(f"event {event.seq}: contest_started comes first, and only there")
    # A note after the end is nothing to take back.
    undo_to = contest.version if event.step == event.seq and contest.phase != "ended" else contest.undo_to
    paused = contest.paused and isinstance(event, e.Noted | e.Petitioned | e.Ruled | e.ContestAdjusted)
    contest = replace(contest, version=event.seq, undo_to=undo_to, paused=paused)
    for id_ in event.revealed:
        contest = changed(contest, contest.seats[id_], unseen=False)
    return beats.folded(contest, event, event.beat) if event.beat else FOLDS[type(event)](contest, event)
