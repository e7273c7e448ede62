"""From the tallies of a batch's match-ups to its ranking and its verdict."""

from collections.abc import Sequence
from itertools import takewhile
from statistics import fmean
from typing import NamedTuple

from upperhand.analysis.counting.tallies import wins_by_side
from upperhand.analysis.study.grids import Grid, PartyGrid, RoundRobin, SweepGrid
from upperhand.analysis.study.studies import percent
from upperhand.rules import names
from upperhand.rules.setup.warnings import round_limit_warnings
from upperhand.schemas.batches import BatchResult, Standing
from upperhand.schemas.tally import Tally


class Meeting(NamedTuple):
    """A match-up as one row saw it: its own win rate and the other side's."""

    column: int
    own: float
    other: float


def batch_result(grid: Grid, tallies: Sequence[Tally | None]) -> BatchResult:
    """At least one match-up has a tally. The others are left out."""
    played = {index: tally for index, tally in enumerate(tallies) if tally}
    rates = {index: [wins / tally.trials for wins in wins_by_side(tally)] for index, tally in played.items()}
    warning = _round_limit_warning(list(played.values()))
    if isinstance(grid, SweepGrid):
        return BatchResult(ranking=[], text=_sweep_text(grid, rates), warning=warning)
    ranking = _ranking(grid, rates)
    text = _party_text(grid, ranking) if isinstance(grid, PartyGrid) else _round_robin_text(ranking)
    return BatchResult(ranking=ranking, text=text, warning=warning)


def _ranking(grid: RoundRobin | PartyGrid, rates: dict[int, list[float]]) -> list[Standing]:
    meetings: dict[int, list[Meeting]] = {}
    for index, (first, second) in rates.items():
        row, column = grid.place(index)
        if isinstance(grid, RoundRobin):
            meetings.setdefault(row, []).append(Meeting(column, first, second))
            meetings.setdefault(column, []).append(Meeting(row, second, first))
        else:
            meetings.setdefault(row, []).append(Meeting(column, second, first))
    means = {row: fmean(meeting.own for meeting in met) for row, met in meetings.items()}
    return [
        Standing(
            rank=rank,
            row=row,
            name=grid.rows.labels[row],
            win_rate=means[row],
            matchups=len(meetings[row]),
            ahead=sum(meeting.own > meeting.other for meeting in meetings[row]),
            party_beats=_party_beats(grid, meetings[row]) if isinstance(grid, PartyGrid) else None,
        )
        for rank, row in enumerate(sorted(means, key=lambda row: (-means[row], row)), 1)
    ]


def _party_beats(grid: PartyGrid, meetings: list[Meeting]) -> int:
    beaten = takewhile(lambda meeting: meeting.other > 0.5, meetings)
    return max((grid.counts[meeting.column] for meeting in beaten), default=0)


def _round_robin_text(ranking: list[Standing]) -> str:
    best, worst = ranking[0], ranking[-1]
    return (
        f"{best.name} is the strongest, winning {percent(best.win_rate)} of trials and the better in "
        f"{best.ahead} of {best.matchups} match-ups. "
        f"{worst.name} is the weakest, at {percent(worst.win_rate)}."
    )


def _party_text(grid: PartyGrid, ranking: list[Standing]) -> str:
    beaten = [f"{row.name} x{row.party_beats}" for row in ranking if row.party_beats]
    unbeaten = [f"{row.name} x{grid.counts[0]}" for row in ranking if not row.party_beats]
    sentences = [f"The party usually beats up to: {names.listing(beaten)}."] if beaten else []
    if unbeaten:
        sentences.append(f"The party wins no more than half the time against: {names.listing(unbeaten)}.")
    return " ".join(sentences)


def _sweep_text(grid: SweepGrid, rates: dict[int, list[float]]) -> str:
    def at(index: int) -> str:
        settings = zip(grid.knobs, grid.values, grid.place(index), strict=False)
        where = " and ".join(f"{knob.name} {values[position]}" for knob, values, position in settings)
        return f"{percent(rates[index][0])} with {where}"

    worst, best = (pick(rates, key=lambda index: rates[index][0]) for pick in (min, max))
    return f"The win rate of {grid.contest.sides[0].name or 'Side 1'} runs from {at(worst)} to {at(best)}."


def _round_limit_warning(tallies: list[Tally]) -> str | None:
    stalled = sum(bool(round_limit_warnings(tally.round_limit, tally.trials)) for tally in tallies)
    if not stalled:
        return None
    return (
        f"In {stalled:,} of {len(tallies):,} match-ups many trials reached the round limit and count as "
        "draws. Raise max_rounds, or check that the attacks can get past the armor."
    )
