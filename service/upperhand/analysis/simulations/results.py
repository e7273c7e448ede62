"""From a tally to the result of a simulation."""

from collections import Counter
from collections.abc import Sequence

from upperhand.analysis.counting.intervals import wilson
from upperhand.analysis.counting.tallies import mean_rounds, rounds_histogram, rounds_percentile, wins_by_side
from upperhand.analysis.simulations.contestants import contestant_results, group_results
from upperhand.analysis.simulations.verdicts import any_died_rate, verdict_of
from upperhand.schemas.jobs.simulations import (
    MINUTES_PER_EXCHANGE,
    Notable,
    Rounds,
    SideResult,
    SimulationResult,
    TableTime,
)
from upperhand.schemas.jobs.tally import Ending, Tally
from upperhand.schemas.setup.setups import ResolvedSetup


def result_of(
    setup: ResolvedSetup, tally: Tally, minutes_per_exchange: float = MINUTES_PER_EXCHANGE
) -> SimulationResult:
    sides = side_results([side.name for side in setup.sides], tally, setup)
    return SimulationResult(
        sides=sides,
        draws=tally.trials - sum(side.wins for side in sides),
        round_limit=tally.round_limit,
        rounds=rounds_of(tally),
        contestants=contestant_results(setup, tally),
        notable=notable_trials(tally),
        verdict=verdict_of(setup, tally),
        advantage_name=setup.advantage_name,
        groups=group_results(setup, tally) if tally.details else None,
        table_time=table_time([tally], tally.trials, minutes_per_exchange) if tally.details else None,
    )


def rounds_of(tally: Tally) -> Rounds:
    return Rounds(
        mean=mean_rounds(tally),
        median=rounds_percentile(tally.endings, 50),
        histogram={str(rounds): count for rounds, count in rounds_histogram(tally.endings).items()},
    )


def table_time(contests: Sequence[Tally], trials: int, minutes_per_exchange: float) -> TableTime:
    """The time of one of `trials`, which between them played these `contests`."""
    everyone = [each for tally in contests if tally.details for each in tally.details.contestants]
    aids = sum(move.uses for each in everyone for move in each.moves if move.is_aid)
    exchanges = (sum(tally.exchanges for tally in contests) + aids) / trials
    return TableTime(
        exchanges=exchanges,
        minutes_per_exchange=minutes_per_exchange,
        minutes=exchanges * minutes_per_exchange,
    )


def side_results(names: Sequence[str], tally: Tally, setup: ResolvedSetup) -> list[SideResult]:
    """For an adventure, `setup` is that of any of its fights."""
    details = tally.details
    return [
        SideResult(
            name=name,
            wins=wins,
            win_rate=wins / tally.trials,
            interval=wilson(wins, tally.trials),
            any_out_rate=tally.any_out[side] / tally.trials,
            all_out_rate=tally.all_out[side] / tally.trials,
            any_down_rate=details.any_down[side] / tally.trials if details else None,
            all_down_rate=details.all_down[side] / tally.trials if details else None,
            any_fell_rate=details.any_fell[side] / tally.trials if details else None,
            any_died_rate=any_died_rate(setup.sides[side], tally, side),
        )
        for side, (name, wins) in enumerate(zip(names, wins_by_side(tally), strict=True))
    ]


def notable_trials(tally: Tally) -> Notable:
    """Of outcomes that are equally common, the one that happened first is taken as the commoner."""
    endings = sorted(tally.endings, key=lambda ending: ending.first_trial)
    outcomes: Counter[int] = Counter()
    for ending in endings:
        outcomes[ending.winner] += ending.count
    ranked = [winner for winner, _ in outcomes.most_common()]
    winners = [winner for winner in ranked if winner >= 0]

    def won_by(winner: int) -> list[Ending]:
        return [ending for ending in endings if ending.winner == winner]

    commonest = won_by(ranked[0])
    median = rounds_percentile(commonest, 50)
    return Notable(
        typical=next(ending.first_trial for ending in commonest if ending.rounds == median),
        shortest=min(endings, key=lambda ending: ending.rounds).first_trial,
        longest=max(endings, key=lambda ending: ending.rounds).first_trial,
        upset=won_by(winners[-1])[0].first_trial if len(winners) > 1 else None,
    )
