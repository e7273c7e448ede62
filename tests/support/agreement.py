"""Holds a trial of the kernel against the same trial played with events."""

from collections import Counter
from itertools import groupby, zip_longest

import msgspec
from msgspec.structs import replace

from tests.support.checked_kernel import Exchange, run_checked
from upperhand.kernel import engine
from upperhand.kernel.packing.script import before_fatigue
from upperhand.rules import names
from upperhand.rules.decide import decide
from upperhand.rules.evolve import evolve
from upperhand.rules.luck.chance import TrialChance
from upperhand.rules.play import aids, effects, moves, rolls
from upperhand.rules.play.step import OpenStep
from upperhand.rules.play.traits import is_down
from upperhand.schemas.commands import Act, Auto, React
from upperhand.schemas.play import events as e

SEED = 11
MOVE_COUNTS = ("uses", "attempts", "hits", "damage", "healing")


def played_on(contest, trial):
    events = []
    while contest.outcome is None:
        new, contest = decide(contest, Auto(until="contest"), TrialChance(SEED, trial))
        events += new
    return events, contest


def forced(contest, move, trial):
    """The move with the trial's dice, and nothing after it."""
    step = OpenStep(contest, move, TrialChance(SEED, trial))
    step.plays_for_all = True
    if isinstance(move, Act) and move.aid:
        aids.give(step, aids.intend_aid(contest, move), None)
    elif isinstance(move, Act):
        rolls.act(step, *moves.intend_action(contest, move), None)
    elif isinstance(move, React):
        rolls.react(step, *moves.intend_reaction(contest, move), None)
    else:
        rolls.push(step, move.points, moves.push_payer(contest, move))
        effects.settle(step)
    return step.events, step.contest


class Counts:
    """What the kernel counts along the way, worked out from a log. Moves go by (seat, name)."""

    def __init__(self, start, events):
        self.by_seat = {name: Counter() for name in ("taken", "fatigue", "foes_downed", "advantage", "fell")}
        self.by_move = {name: Counter() for name in MOVE_COUNTS}
        self.sources, self.waiting = {}, [None] * len(start.deferred)
        contest = start
        if start.exchange:
            self._open(start)
        for event in events:
            self._count(contest, event)
            contest = evolve(contest, event)

    def _open(self, start):
        """An open exchange is counted whole."""
        exchange = start.exchange
        for roll in (exchange.action, *[exchange.reaction] * exchange.clash):
            self.by_move["uses"][move_of(roll)] += 1
        for seat, (now, before) in enumerate(
            zip(start.fighters, before_fatigue(start).fighters, strict=True)
        ):
            self.by_seat["fatigue"][seat] += sum(now.fatigue.values()) - sum(before.fatigue.values())

    def _count(self, contest, event):
        seat, move = contest.seats.get(getattr(event, "actor", None)), None
        match event:
            case e.Acted() | e.Reacted(clash=True):
                self.by_move["uses"][seat, event.attack and event.attack.name] += 1
            case e.FatigueSpent():
                self.by_seat["fatigue"][seat] += event.points
            case e.Aided():
                move = seat, event.aid
                self.by_seat["fatigue"][seat] += sum(event.fatigue.values())
                for name, count in (("uses", 1), ("attempts", 1), ("hits", event.success)):
                    self.by_move[name][move] += count
            case e.Effect():
                exchange = contest.exchange
                move = move_of(
                    exchange.reaction if event.margin < 0 and not event.grazed else exchange.action
                )
                for roll in (exchange.action, *[exchange.reaction] * exchange.clash):
                    self.by_move["attempts"][move_of(roll)] += 1
                self.by_move["hits"][move] += event.margin > 0 or (event.margin < 0 and exchange.clash)
        self.waiting += [move] * len(getattr(event, "deferred", ()))
        if isinstance(event, e.Landed):
            self._land(contest, event, move)

    def _land(self, contest, event, usual):
        world, waited = contest.setup.world, list(zip(contest.deferred, self.waiting, strict=False))
        for id_ in event.revived:
            self.by_seat["fell"][contest.seats[id_]] = 1
        for landing in event.landed:
            by, to = contest.seats[landing.by], contest.seats.get(landing.to)
            move = usual
            if landing.ability:
                move = by, None
            elif isinstance(event, e.RoundEnded) and not landing.kind.startswith("ongoing"):
                found = next(each for each in waited if is_landing_of(landing, each[0]))
                waited.remove(found)
                move = found[1] or (by, None)
            before = contest
            alone = e.RoundEnded(seq=0, round=0, step=0, landed=(landing,), out=(), last=True)
            contest = evolve(contest, alone)
            if landing.kind == "advantage":
                self.by_seat["advantage"][by] += landing.points
                continue
            if landing.kind == "chips":
                self.by_seat["advantage"].update({by: landing.points, to: -landing.points})
                continue
            lost = sum((landing.lost or {}).values())
            was, now = before.fighters[to], contest.fighters[to]
            is_fatal = (
                not is_down(world, was.traits) and is_down(world, now.traits) and landing.to in event.out
            )
            self.by_seat["taken"][to] += lost
            if landing.kind == "damage":
                self._credit(move, "damage", lost, is_fatal)
            elif landing.kind == "heal":
                self._credit(move, "healing", landing.healed, False)
            elif given := landing.condition:
                is_credited = (given.damage > given.heals) == (landing.kind == "inflict")
                self.sources[to, names.loose(given.name)] = move if is_credited else None
            elif landing.kind.startswith("ongoing"):
                self._share(to, was.conditions, lost, landing.healed or 0, is_fatal)
        if isinstance(event, e.RoundEnded):
            self.waiting = []

    def _share(self, seat, conditions, lost, healed, is_fatal):
        points = lost or healed
        for each in sorted(conditions, key=lambda each: names.loose(each.name)):
            share = max(0, min(points, (each.damage - each.heals) * (1 if lost else -1)))
            points -= share
            if share and (move := self.sources.get((seat, names.loose(each.name)))):
                self._credit(move, "damage" if lost else "healing", share, is_fatal and not points)

    def _credit(self, move, name, points, is_fatal):
        self.by_move[name][move] += points
        self.by_seat["foes_downed"][move[0]] += is_fatal


def move_of(roll):
    return roll.seat, roll.strike and roll.strike.name


def is_landing_of(landing, impact):
    same = (
        "ability",
        "kind",
        "by",
        "to",
        "trait",
        "revives",
        *["points"] * (impact.kind not in ("hindrance", "chips")),
    )
    held = [
        each.condition and replace(each.condition, name=names.loose(each.condition.name))
        for each in (landing, impact)
    ]
    return all(getattr(landing, name) == getattr(impact, name) for name in same) and held[0] == held[1]


def summary_of_events(start, events, end):
    counts, seats = Counts(start, events), range(len(end.sheets))
    sides = [side.name for side in end.setup.sides]
    came = [
        [seat for seat in seats if end.side_of[seat] == side and not end.fighters[seat].absent]
        for side in range(len(sides))
    ]
    out = [fighter.out is not None for fighter in end.fighters]
    down = [fighter.out == "down" for fighter in end.fighters]
    fell = [down[seat] or counts.by_seat["fell"][seat] for seat in seats]
    summary = {name: [count[seat] for seat in seats] for name, count in counts.by_seat.items()}
    for name, flags in (("out", out), ("down", down), ("fell", fell)):
        summary[name] = flags
        summary[f"any_{name}"] = [any(flags[seat] for seat in side) for side in came]
        if name != "fell":
            summary[f"all_{name}"] = [bool(side) and all(flags[seat] for seat in side) for side in came]
    return summary | {
        "winner": sides.index(end.outcome.winner) if end.outcome.winner else -1,
        "rounds": end.round,
        "round_limit": end.outcome.reason == "round_limit",
        "exchanges": sum(isinstance(event, e.Effect) for event in events),
        "dealt": [
            sum(points for (by, _), points in counts.by_move["damage"].items() if by == seat)
            for seat in seats
        ],
        "fled": [fighter.out == "yielded" for fighter in end.fighters],
        "absent": [fighter.absent for fighter in end.fighters],
        "left": [{fighter.traits[end.setup.harms]: 1} for fighter in end.fighters],
        **{f"moves' {name}": dict(+count) for name, count in counts.by_move.items()},
    }


def summary_of_tally(tally):
    (ending,), contestants = tally.endings, tally.details.contestants
    fields = ("round_limit", "exchanges", "out", "any_out", "all_out", "dealt", "taken", "fatigue")
    by_seat = ("down", "fled", "absent", "fell", "left", "foes_downed", "advantage")
    moves = {(seat, move.name): move for seat, each in enumerate(contestants) for move in each.moves}
    return (
        {"winner": ending.winner, "rounds": ending.rounds}
        | {name: getattr(tally, name) for name in fields}
        | {name: [getattr(each, name) for each in contestants] for name in by_seat}
        | {name: getattr(tally.details, name) for name in ("any_down", "all_down", "any_fell")}
        | {
            f"moves' {name}": {key: count for key, move in moves.items() if (count := getattr(move, name))}
            for name in MOVE_COUNTS
        }
    )


def summary_of_kernel(packed, trial):
    return summary_of_tally(engine.run(packed, SEED, trial, 1, details=True))


def trace_of_events(contest, events):
    trace = []
    for event in events:
        contest = evolve(contest, event)
        if isinstance(event, e.Effect):
            seats = contest.seats[event.actor], contest.seats[event.target]
            left = contest.fighters[seats[1]].traits[contest.setup.harms]
            trace.append(Exchange(event.round, *seats, event.margin, left))
    return trace


def by_seat(trace):
    """The kernel takes the targets of one action in any order."""
    return [each for _, turn in groupby(trace, lambda each: each[:2]) for each in sorted(turn)]


def where_they_part(packed, trial, start, events):
    """The first exchange that differs, by the kernel's test build. None if none does."""
    _, trace = run_checked(packed, SEED, trial)
    for number, (kernel, logged) in enumerate(
        zip_longest(by_seat(trace), by_seat(trace_of_events(start, events))), 1
    ):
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
