"""The results of batches, balances and weighings as CSV."""

from collections.abc import Sequence

from upperhand.formats.tables import write_csv
from upperhand.schemas.balances import BalanceResult
from upperhand.schemas.batches import Batch, Matchup
from upperhand.schemas.weighings import WeighingResult

CSV_MEDIA = "text/csv"
RATE_DIGITS = 6

_SIDE_COLUMNS = ("name", "wins", "win_rate", "low", "high", "any_out_rate", "all_out_rate")


def batch_csv(batch: Batch, matchups: Sequence[Matchup]) -> str:
    """A row for each match-up. Its count, or the values of its knobs, come before the sides."""
    knobs = {"sweep": (0, 1) if batch.columns.title else (0,), "party": (1,), "round_robin": ()}[batch.kind]
    axes = (batch.rows, batch.columns)
    sides = len(matchups[0].sides) if matchups else 2
    rows: list[Sequence[object]] = [
        [
            "matchup",
            *(axes[axis].title for axis in knobs),
            *(f"side{side + 1}_{column}" for side in range(sides) for column in _SIDE_COLUMNS),
            *("draws", "round_limit", "mean_rounds", "difficulty", "trials", "seed"),
        ]
    ]
    for each in matchups:
        row: list[object] = [each.index]
        row += [int(axes[axis].labels[(each.row, each.column)[axis]]) for axis in knobs]
        for side in each.sides:
            row += [side.name, side.wins]
            row += _rates(side.win_rate, *side.interval, side.any_out_rate, side.all_out_rate)
        row += [each.draws, each.round_limit, *_rates(each.mean_rounds), each.verdict.difficulty]
        rows.append([*row, each.trials, each.seed])
    return write_csv(rows)


def balance_csv(knob: str, result: BalanceResult) -> str:
    """A row for each value: the confirmed estimate where there is one, else the search's."""
    confirmed = {point.value: point for point in (result.confirmed, *result.neighbours)}
    rows: list[Sequence[object]] = [
        [knob, "wins", "trials", "win_rate", "low", "high", "confirmed", "chosen"]
    ]
    for searched in result.curve:
        point = confirmed.get(searched.value, searched)
        rates = _rates(point.win_rate, *point.interval)
        rows.append(
            [
                point.value,
                point.wins,
                point.trials,
                *rates,
                point.value in confirmed,
                point.value == result.value,
            ]
        )
    return write_csv(rows)


def weighing_csv(result: WeighingResult) -> str:
    header = ["contestant", "kind", "trait", "label", "win_rate", "change", "low", "high", "noise"]
    rows = [
        [
            *(each.contestant, each.kind, each.trait, each.label),
            *_rates(each.win_rate, each.change, *each.interval),
            each.noise,
        ]
        for each in result.weights
    ]
    return write_csv([header, *rows])


def _rates(*rates: float) -> list[float]:
    return [round(rate, RATE_DIGITS) for rate in rates]
