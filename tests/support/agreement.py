"""Holds a trial of the kernel against the same trial played with events."""

from collections import Counter
from itertools import zip_longest

import msgspec

from tests.support.checked_kernel import Exchange, run_checked
from upperhand.kernel import engine
from upperhand.kernel.script import before_fatigue
from upperhand.rules.decide import decide
from upperhand.rules.evolve import evolve
from upperhand.rules.luck.chance import TrialChance
from upperhand.schemas import events as e
from upperhand.schemas.commands import Auto

SEED = 11


def played_on(contest, trial):
    events = []
    while contest.outcome is None:
        new, contest = decide(contest, Auto(until="contest"), TrialChance(SEED, trial))
        events += new
    return events, contest


def summary_of_events(start, events, end):
    """What the kernel tallies, worked out from a log."""
    dealt, taken, fatigue = Counter(), Counter(), Counter()
    for event in events:
        for landing in getattr(event, "landed", ()):
            lost = sum((landing.lost or {}).values())
            taken[landing.to] += lost
            dealt[landing.by] += lost * (landing.kind == "damage")
    for sheet, before, after in zip(end.sheets, before_fatigue(start).fighters, end.fighters, strict=True):
        fatigue[sheet.id] = sum(after.fatigue.values()) - sum(before.fatigue.values())
    sides = [side.name for side in end.setup.sides]
    by_side = [
        [each.out for seat, each in enumerate(end.fighters) if end.side_of[seat] == side]
        for side in range(len(sides))
    ]
    return {
        "winner": sides.index(end.outcome.winner) if end.outcome.winner else -1,
        "rounds": end.round,
        "round_limit": end.outcome.reason == "round_limit",
        "exchanges": sum(isinstance(event, e.Effect) for event in events),
        "out": [fighter.out is not None for fighter in end.fighters],
        "any_out": [any(side) for side in by_side],
        "all_out": [all(side) for side in by_side],
        "dealt": [dealt[sheet.id] for sheet in end.sheets],
        "taken": [taken[sheet.id] for sheet in end.sheets],
        "fatigue": [fatigue[sheet.id] for sheet in end.sheets],
        "down": [fighter.out == "down" for fighter in end.fighters],
        "fled": [fighter.out == "yielded" for fighter in end.fighters],
        "left": [{fighter.traits[end.setup.harms]: 1} for fighter in end.fighters],
        "any_down": ["down" in side for side in by_side],
        "all_down": [set(side) == {"down"} for side in by_side],
    }


def summary_of_tally(tally):
    (ending,) = tally.endings
    fields = ("round_limit", "exchanges", "out", "any_out", "all_out", "dealt", "taken", "fatigue")
    return (
        {"winner": ending.winner, "rounds": ending.rounds}
        | {name: getattr(tally, name) for name in fields}
        | {
            name: [getattr(each, name) for each in tally.details.contestants]
            for name in ("down", "fled", "left")
        }
        | {name: getattr(tally.details, name) for name in ("any_down", "all_down")}
    )


def summary_of_kernel(packed, trial):
    return summary_of_tally(engine.run(packed, SEED, trial, 1, details=True))


def trace_of_events(contest, events):
    trace = []
    for event in events:
        contest = evolve(contest, event)
        if isinstance(event, e.Effect):
            seats = contest.seats[event.actor], contest.seats[event.target]
            left = tuple(contest.fighters[seat].traits[contest.setup.harms] for seat in seats)
            trace.append(Exchange(event.round, *seats, event.margin, left))
    return trace


def where_they_part(packed, trial, start, events):
    """The first exchange that differs, by the kernel's test build. None if none does."""
    _, trace = run_checked(packed, SEED, trial)
    for number, (kernel, logged) in enumerate(zip_longest(trace, trace_of_events(start, events)), 1):
        if kernel != logged:
            return f"exchange {number}: the kernel has {kernel}, and the events {logged}"
    return None


def assert_agreement(packed, trial, start, events, end, case=None):
    found, expected = summary_of_kernel(packed, trial), summary_of_events(start, events, end)
    if found != expected:
        parting = where_they_part(packed, trial, start, events) or "no exchange differs"
        differences = {name: (found[name], expected[name]) for name in found if found[name] != expected[name]}
        raise AssertionError(
            f"case {case}, trial {trial} from event {start.version}, {parting}\n"
            f"(kernel, events): {differences}\n{msgspec.json.encode(start.setup).decode()}"
        )
