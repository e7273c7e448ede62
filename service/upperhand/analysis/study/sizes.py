"""How much a job will play and store, worked out before it starts. One that is too large is refused."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from upperhand.analysis.planning.plans import STAGE_BYTES, check_work
from upperhand.analysis.study.subjects import Resolved, contests_in, field_name
from upperhand.rules.play.traits import unhurt_value
from upperhand.rules.play.usable import most_targets
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.adventures import ResolvedAdventure
from upperhand.schemas.setup.setups import ResolvedContestant, ResolvedSetup

# Of one set-up or adventure, with its counts. Every chunk reads and writes those whole.
RESULT_BYTES = 16 * 2**20
# Of an adventure's longest possible trial. Work is sliced between trials, never within one.
TRIAL_EXCHANGES = 100_000_000

# About what each thing takes as JSON, without its names.
_CONTEST, _SEAT, _CONTESTANT, _MOVE, _BAR = 700, 30, 250, 110, 10
_CONTEST_RESULT, _CONTESTANT_RESULT = 3_000, 650


class Size(NamedTuple):
    """In bytes: a `brief` count, a `full` one, and the `result` that is made of that."""

    brief: int
    full: int
    result: int


def size_of(resolved: Resolved, trials: int) -> Size:
    contests = contests_in(resolved)
    seated = [(setup, each) for setup in contests for side in setup.sides for each in side.contestants]
    brief = _CONTEST * len(contests) + _SEAT * len(seated) * isinstance(resolved, ResolvedSetup)
    if isinstance(resolved, ResolvedAdventure):
        # The party is also counted as it enters each scene.
        party = [(contests[0], hero) for hero in contests[0].sides[0].contestants]
        entering = len(resolved.scenes) * sum(_hero_bytes(*hero) + _bars(*hero, trials) for hero in party)
    else:
        entering = 0
    moves = sum(_MOVE + len(move.name.encode()) for _, each in seated for move in (*each.attacks, *each.aids))
    moves += sum(
        _BAR + len(text.encode()) for _, each in seated if each.ac for text in (*each.pools, *each.unplayed)
    )
    count = brief + entering + moves + sum(_CONTESTANT + _bars(*each, trials) for each in seated)
    result = _CONTEST_RESULT * len(contests) + entering + moves + _CONTESTANT_RESULT * len(seated)
    if count + result > RESULT_BYTES:
        raise Invalid(
            f"its counts and result would take about {_mib(count + result)}, and the limit is "
            f"{_mib(RESULT_BYTES)}; use fewer scenes or copies, or split it in two",
            field=field_name(resolved),
            code="too_much_work",
        )
    return Size(brief, count, result)


def check_stage(variants: int, size: int, field: str) -> int:
    """The bytes of the counts of so many variants, which a worker must hold at once."""
    if variants * size > STAGE_BYTES:
        raise Invalid(
            f"the counts of {variants:,} match-ups would take about {_mib(variants * size)}, and the limit "
            f"is {_mib(STAGE_BYTES)}; ask for at most {STAGE_BYTES // size:,}, or use fewer copies",
            field=field,
            code="too_much_work",
        )
    return variants * size


def check_subject_work(variants: int, trials: int, largest: Resolved, field: str = "trials") -> None:
    sizes = [
        (sum(len(side.contestants) for side in setup.sides), setup.max_rounds)
        for setup in contests_in(largest)
    ]
    seats = sum(size for size, _ in sizes)
    rounds = ceil(sum(size * rounds for size, rounds in sizes) / seats)
    check_work(trials, seats, rounds, field, runs=variants)
    longest = sum(
        most_exchanges([each for side in setup.sides for each in side.contestants], setup.max_rounds)
        for setup in contests_in(largest)
    )
    if isinstance(largest, ResolvedAdventure) and longest > TRIAL_EXCHANGES:
        raise Invalid(
            f"one trial could take {longest:,} exchanges, and the limit is {TRIAL_EXCHANGES:,}; "
            "lower max_rounds, or use fewer scenes or copies",
            field="adventure",
            code="too_much_work",
        )


def most_exchanges(sheets: Sequence[ResolvedContestant], max_rounds: int) -> int:
    """Of a contest in which everyone takes all their actions, at the most targets, up to the round limit."""
    return max_rounds * sum(
        _most_moves(sheet)
        * max(
            [
                min(len(sheets), max(map(most_targets, (None, *sheet.attacks, *sheet.aids)))),
                *(attack.times for attack in sheet.attacks),
            ]
        )
        for sheet in sheets
    )


def _most_moves(sheet: ResolvedContestant) -> int:
    """In a round. A stat block has its longest routine, a bonus action, free moves and legendary actions."""
    routines, takes = sheet.multiattack, [move.takes for move in (*sheet.attacks, *sheet.aids)]
    longest = max(map(len, routines), default=1) if isinstance(routines, tuple) else limits.ROUTINE_STEPS
    return sheet.actions * longest + ("bonus" in takes) + takes.count("free") + (sheet.legendary_actions or 0)


def _hero_bytes(_: ResolvedSetup, hero: ResolvedContestant) -> int:
    daily = (move.name for move in (*hero.attacks, *hero.aids) if move.per == "day")
    return _CONTESTANT + sum(_BAR + len(name.encode()) for name in (*daily, *hero.powers))


def _bars(setup: ResolvedSetup, sheet: ResolvedContestant, trials: int) -> int:
    """The histogram of what is left of their vital."""
    return _BAR * min(trials, 1 + unhurt_value(setup.world, sheet, setup.harms))


def _mib(size: int) -> str:
    return f"{ceil(size / 2**20):,} MiB"
