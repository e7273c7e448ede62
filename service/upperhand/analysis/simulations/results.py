"""From a tally to the result of a simulation."""

from collections import Counter
from collections.abc import Sequence

from upperhand.analysis.counting.intervals import wilson
from upperhand.analysis.counting.tallies import mean_rounds, rounds_histogram, rounds_percentile, wins_by_side
from upperhand.analysis.simulations.verdicts import verdict_of
from upperhand.schemas.setups import ResolvedSetup
from upperhand.schemas.simulations import ContestantResult, Notable, Rounds, SideResult, SimulationResult
from upperhand.schemas.tally import Ending, Tally


def result_of(setup: ResolvedSetup, tally: Tally) -> SimulationResult:
    sides = side_results([side.name for side in setup.sides], tally)
    histogram = rounds_histogram(tally.endings)
    return SimulationResult(
        sides=sides,
        draws=tally.trials - sum(side.wins for side in sides),
        round_limit=tally.round_limit,
        rounds=Rounds(
            mean=mean_rounds(tally),
            median=rounds_percentile(tally.endings, 50),
            histogram={str(rounds): count for rounds, count in histogram.items()},
        ),
        contestants=_contestant_results(setup, tally),
        notable=notable_trials(tally),
        verdict=verdict_of(setup, tally),
    )


def side_results(names: Sequence[str], tally: Tally) -> list[SideResult]:
    return [
        SideResult(
            name=name,
            wins=wins,
            win_rate=wins / tally.trials,
            interval=wilson(wins, tally.trials),
            any_out_rate=tally.any_out[side] / tally.trials,
            all_out_rate=tally.all_out[side] / tally.trials,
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


def _contestant_results(setup: ResolvedSetup, tally: Tally) -> list[ContestantResult]:
    seated = [(side, entrant) for side in setup.sides for entrant in side.contestants]
    return [
        ContestantResult(
            id=entrant.id,
            name=entrant.name,
            side=side.name,
            out_rate=tally.out[seat] / tally.trials,
            damage_dealt=tally.dealt[seat] / tally.trials,
            damage_taken=tally.taken[seat] / tally.trials,
            fatigue=tally.fatigue[seat] / tally.trials,
        )
        for seat, (side, entrant) in enumerate(seated)
    ]
