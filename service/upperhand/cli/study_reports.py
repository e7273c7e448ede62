"""The results of batches, balances and weighings as tables and a verdict."""

from collections.abc import Sequence

import click

from upperhand.cli.terminal import percent, plain, print_table
from upperhand.schemas.balances import Balance, BalanceResult
from upperhand.schemas.batches import BatchReport, BatchResult
from upperhand.schemas.studies import StudySummary
from upperhand.schemas.weighings import Weighing, WeighingResult, Weight

GRID_COLUMNS = 12


def print_batch(batch: BatchReport, result: BatchResult) -> None:
    most = "up to " if batch.precision else ""
    _print_title(batch, "Batch", f"{batch.matchup_count:,} match-ups of {most}{batch.trials:,} trials")
    if batch.kind == "sweep" and not batch.columns.title:
        _print_sweep(batch)
    elif len(batch.columns.labels) <= GRID_COLUMNS:
        _print_grid(batch)
    else:
        click.echo(f"The grid has over {GRID_COLUMNS} columns; --out FILE.csv writes every match-up.")
    if result.ranking:
        click.echo()
        _print_ranking(batch, result)
    click.echo(f"\n{plain(result.text)}")


def print_balance(balance: Balance, result: BalanceResult) -> None:
    _print_title(balance, "Balance", f"{balance.side} to win {percent(balance.target)}")
    rows = [
        [
            str(point.value),
            percent(point.win_rate),
            _interval(point.interval),
            "nearest" if point.value == result.value else "",
        ]
        for point in sorted((result.confirmed, *result.neighbours), key=lambda point: point.value)
    ]
    print_table([balance.knob, "Win rate", "95 % interval", ""], rows, text_columns=0)
    click.echo(
        f"Confirmed on {result.confirmed.trials:,} fresh trials each (seed {result.confirmation_seed})."
    )
    click.echo(f"\n{plain(result.text)}\n{plain(result.verdict.text)}")


def print_weighing(weighing: Weighing, result: WeighingResult) -> None:
    _print_title(weighing, "Weighing", f"{weighing.trials:,} paired trials of each change")
    felt = [weight for weight in result.weights if weight.trials_changed]
    for title, is_point in (("One more point", True), ("Another choice", False)):
        if rows := [_weight_row(weight) for weight in felt if (weight.kind == "point") == is_point]:
            print_table(
                ["Contestant", title, "Win rate", "Change", "95 % interval", ""], rows, text_columns=2
            )
            click.echo()
    unfelt: dict[str, list[str]] = {}
    for weight in result.weights:
        if not weight.trials_changed:
            unfelt.setdefault(weight.contestant, []).append(
                weight.trait if weight.kind == "point" else weight.label
            )
    for contestant, traits in unfelt.items():
        click.echo(plain(f"Changed no trial for {contestant}: {', '.join(traits)}."))
    click.echo(f"{plain(result.text)}\n{plain(result.verdict.text)}")


def _print_title(study: StudySummary, kind: str, what: str) -> None:
    click.secho(plain(f"{study.name or kind}: {what}, seed {study.seed}") + "\n", bold=True)


def _interval(interval: Sequence[float]) -> str:
    return f"{100 * interval[0]:.1f} to {percent(interval[1])}"


def _print_sweep(batch: BatchReport) -> None:
    rows = [
        [
            batch.rows.labels[each.row],
            *(percent(side.win_rate) for side in each.sides),
            percent(each.draws / each.trials),
            percent(each.verdict.any_out_rate),
            f"{each.mean_rounds:.1f}",
            each.verdict.difficulty,
        ]
        for each in batch.matchups
    ]
    sides = [side.name for side in batch.matchups[0].sides]
    print_table([batch.rows.title, *sides, "Draws", "Anyone out", "Rounds", "Verdict"], rows, text_columns=0)


def _print_grid(batch: BatchReport) -> None:
    cells = [["" for _ in batch.columns.labels] for _ in batch.rows.labels]
    for each in batch.matchups:
        cells[each.row][each.column] = percent(each.sides[0].win_rate)
        if batch.kind == "round_robin":
            cells[each.column][each.row] = percent(each.sides[1].win_rate)
    if batch.kind == "round_robin":
        click.echo("Win rate of each row against each column")
    else:
        first = batch.matchups[0].sides[0].name
        click.echo(
            plain(f"Win rate of {first}, by {batch.rows.title} (down) and {batch.columns.title} (across)")
        )
    rows = ([label, *row] for label, row in zip(batch.rows.labels, cells, strict=True))
    print_table(["", *batch.columns.labels], rows)


def _print_ranking(batch: BatchReport, result: BatchResult) -> None:
    is_party = batch.kind == "party"
    rows = [
        [
            str(each.rank),
            each.name,
            percent(each.win_rate),
            str(each.party_beats or "none") if is_party else f"{each.ahead} of {each.matchups}",
        ]
        for each in result.ranking
    ]
    print_table(
        ["Rank", "Name", "Mean win rate", "Party beats" if is_party else "Ahead in"], rows, text_columns=2
    )


def _weight_row(weight: Weight) -> list[str]:
    low, high = (f"{100 * end:+.1f}" for end in weight.interval)
    return [
        weight.contestant,
        weight.label,
        percent(weight.win_rate),
        f"{100 * weight.change:+.1f}",
        f"{low} to {high}",
        "noise" if weight.noise else "",
    ]
