"""The odds from a moment of a contest: many trials played on from its state, with dice of their own."""

from collections.abc import Generator, Sequence
from typing import NamedTuple

from upperhand.analysis.counting.intervals import wilson
from upperhand.analysis.counting.tallies import wins_by_side
from upperhand.analysis.planning.plans import Cell, JobPlan, Stage, StartingPoint
from upperhand.schemas import limits
from upperhand.schemas.jobs.odds import Odds, SideOdds
from upperhand.schemas.jobs.tally import Tally
from upperhand.schemas.play.position import Contest

# Past the last trial of any simulation, so that no seed gives a simulated trial its own dice back.
FIRST_TRIAL = limits.TRIALS
# The work that one question may take. It is a few seconds of one core.
EXCHANGES_PER_QUESTION = 50_000_000
PILOT_TRIALS = 8
LEAST_TRIALS = 50

Counting = Generator[Stage[Tally], list[Tally], list[Tally]]


class Allowance(NamedTuple):
    """So many estimates, of so many trials each."""

    estimates: int
    trials: int


class OddsPlan(JobPlan[Tally, Odds], kw_only=True):
    contest: Contest
    trials: int
    seed: int

    tag = "odds"
    result_type = Odds

    def stages(self) -> Generator[Stage[Tally], list[Tally], Odds]:
        _, trials = yield from affordable(self.contest, Allowance(1, self.trials), self.seed)
        (tally,) = yield from count([StartingPoint(self.contest)], trials, self.seed)
        return odds_of(self.contest, tally, self.seed)


def count(starts: Sequence[StartingPoint], trials: int, seed: int, *, details: bool = False) -> Counting:
    """A tally for each start, all of the same trials."""
    if not starts:
        return []
    return (yield Stage(len(starts), trials, lambda index: Cell(starts[index], seed, details), FIRST_TRIAL))


def affordable(
    contest: Contest, wanted: Allowance, seed: int
) -> Generator[Stage[Tally], list[Tally], Allowance]:
    """What fits in one question. Trials are given up first, and then estimates, of which two always stay.

    If trials could be long, a few are played first to see how long they are.
    """
    longest = len(contest.sheets) * (contest.setup.max_rounds - contest.round + 1)
    if wanted.estimates * wanted.trials * longest <= EXCHANGES_PER_QUESTION:
        return wanted
    (pilot,) = yield from count([StartingPoint(contest)], PILOT_TRIALS, seed)
    in_all = EXCHANGES_PER_QUESTION * pilot.trials // max(pilot.exchanges, 1)
    trials = min(wanted.trials, max(in_all // wanted.estimates, LEAST_TRIALS))
    return Allowance(min(wanted.estimates, max(in_all // trials, 2)), trials)


def odds_of(contest: Contest, tally: Tally, seed: int) -> Odds:
    wins = wins_by_side(tally)
    sides = [
        SideOdds(name=side.name, win_rate=won / tally.trials, interval=wilson(won, tally.trials))
        for side, won in zip(contest.setup.sides, wins, strict=True)
    ]
    draw_rate = (tally.trials - sum(wins)) / tally.trials
    return Odds(at=contest.version, sides=sides, draw_rate=draw_rate, trials=tally.trials, seed=seed)


def outcome_as_odds(contest: Contest, seed: int) -> Odds:
    """The odds of a contest that has ended."""
    assert contest.outcome
    winner = contest.outcome.winner
    rates = {side.name: float(side.name == winner) for side in contest.setup.sides}
    sides = [SideOdds(name=name, win_rate=rate, interval=[rate, rate]) for name, rate in rates.items()]
    return Odds(at=contest.version, sides=sides, draw_rate=float(winner is None), trials=0, seed=seed)
