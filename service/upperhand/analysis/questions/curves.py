"""The win-probability curve of a contest, and its turning points."""

from collections.abc import Generator, Iterator
from itertools import pairwise

import msgspec

from upperhand.analysis.counting.spacing import spaced
from upperhand.analysis.planning.plans import JobPlan, Stage, StartingPoint
from upperhand.analysis.questions.odds import Allowance, affordable, count, odds_of, outcome_as_odds
from upperhand.rules.play import seats
from upperhand.schemas.jobs.odds import Curve, Odds, OddsPoint, SideOdds, TurningPoint
from upperhand.schemas.jobs.tally import Tally
from upperhand.schemas.play.position import Contest

# Every point's state travels to the workers, so a crowded contest gets fewer points.
STATES_BYTES = 8 * 2**20
TURNING_POINTS = 5
LEAST_SWING = 0.1


def moments(first: int, last: int, most_points: int, latest: Contest) -> list[int]:
    """The events that get a point: all of them, or evenly spaced ones from `first` to `last`."""
    return spaced(first, last, min(most_points, max(2, STATES_BYTES // len(msgspec.json.encode(latest)))))


class CurvePlan(JobPlan[Tally, Curve], kw_only=True):
    """Every point plays the same trials, so the curve moves only when the contest does."""

    states: list[Contest]
    trials: int
    seed: int
    taken_back: tuple[int, ...] = ()

    tag = "curve"
    result_type = Curve

    def stages(self) -> Generator[Stage[Tally], list[Tally], Curve]:
        seed = self.seed
        # Trials are longest where the most are standing.
        longest = max(self.states, key=lambda state: (not state.outcome, len(seats.standing(state))))
        wanted = Allowance(len(self.states), self.trials)
        points, trials = wanted if longest.outcome else (yield from affordable(longest, wanted, seed))
        states = [self.states[index] for index in spaced(0, len(self.states) - 1, points)]
        active = [state for state in states if not state.outcome]
        tallies = yield from count([StartingPoint(state) for state in active], trials, seed)
        counted = iter(tallies)
        # A contest that was reopened has an ending among its moments.
        odds = [
            outcome_as_odds(state, seed) if state.outcome else odds_of(state, next(counted), seed)
            for state in states
        ]
        sides = list(dict.fromkeys(side.name for each in odds for side in each.sides))
        odds = [_of_all(each, sides) for each in odds]
        line = [
            _point(each, state.round, each.at in self.taken_back)
            for each, state in zip(odds, states, strict=True)
        ]
        standing = [index for index, point in enumerate(line) if not point.taken_back]
        return Curve(
            sides=sides,
            points=line,
            turning_points=turning_points([odds[i] for i in standing], [line[i].round for i in standing]),
            trials=trials,
            seed=seed,
        )


def _of_all(odds: Odds, sides: list[str]) -> Odds:
    """A side that has yet to join cannot win."""
    there = {side.name: side for side in odds.sides}
    every = [there.get(name) or SideOdds(name=name, win_rate=0, interval=[0, 0]) for name in sides]
    return msgspec.structs.replace(odds, sides=every)


def turning_points(odds: list[Odds], rounds: list[int]) -> list[TurningPoint]:
    """The greatest swings between neighbouring points, in order. Their `text` is left for the reader."""
    greatest = sorted(_swings(odds, rounds), key=lambda turn: -turn.swing)[:TURNING_POINTS]
    return sorted(greatest, key=lambda turn: turn.seq)


def _swings(odds: list[Odds], rounds: list[int]) -> Iterator[TurningPoint]:
    for (before, after), round_ in zip(pairwise(odds), rounds[1:], strict=True):
        pairs = zip(before.sides, after.sides, strict=True)
        was, now = max(pairs, key=lambda pair: pair[1].win_rate - pair[0].win_rate)
        swing = now.win_rate - was.win_rate
        # Intervals that overlap may differ by noise alone.
        if swing >= LEAST_SWING and now.interval[0] > was.interval[1]:
            yield TurningPoint(
                seq=after.at,
                after=before.at,
                round=round_,
                side=now.name,
                swing=swing,
                takes_lead=_favourite(before) != now.name == _favourite(after),
                text="",
            )


def _favourite(odds: Odds) -> str:
    return max(odds.sides, key=lambda side: side.win_rate).name


def _point(odds: Odds, round_: int, taken_back: bool) -> OddsPoint:
    rates = [side.win_rate for side in odds.sides]
    return OddsPoint(
        seq=odds.at, round=round_, win_rates=rates, draw_rate=odds.draw_rate, taken_back=taken_back
    )
