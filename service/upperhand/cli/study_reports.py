"""The results of batches, balances and weighings as tables and a verdict."""

import click

from upperhand.analysis.study.measures import BROKE, amount
from upperhand.cli.terminal import percent, plain, print_table
from upperhand.schemas.jobs.balances import Balance, BalanceResult, Measure
from upperhand.schemas.jobs.batches import BatchReport, BatchResult
from upperhand.schemas.jobs.studies import StudySummary
from upperhand.schemas.jobs.weighings import Weighing, WeighingResult, Weight

GRID_COLUMNS = 12
# A longer table is cut to its two ends.
LONG_ROWS = 30
END_ROWS = 10
# What a balance aims at, and the title of its column.
MEASURE_WORDS: dict[Measure, tuple[str, str]] = {
    "win_rate": ("{side} to win {target}", "Win rate"),
    "any_fell_rate": ("someone of {side} to go down in {target}", "Anyone falls"),
    "any_down_rate": ("someone of {side} to end down in {target}", "Anyone down"),
    "any_died_rate": ("a hero of {side} to die in {target}", "A hero dies"),
    "peril": ("to be {target} for {side}", "Peril"),
    "rounds": ("to last {target}", "Length"),
}
BROKE_WORDS = ("someone of {side} to go broke in {target}", "Anyone broke")
WEIGHT_TITLES = {"point": "One more point", "step": "One step better"}
OTHER_CHOICE = "Another choice"


def print_batch(batch: BatchReport, result: BatchResult) -> None:
    most = "up to " if batch.precision else ""
    _print_title(batch, "Batch", f"{batch.matchup_count:,} match-ups of {most}{batch.trials:,} trials")
    click.echo(f"{plain(result.text)}\n")
    rows, columns = len(batch.rows.labels), len(batch.columns.labels)
    is_long = columns > GRID_COLUMNS or (rows > LONG_ROWS and bool(result.ranking))
    if batch.kind == "sweep" and not batch.columns.title:
        _print_sweep(batch)
    elif not is_long:
        _print_grid(batch)
    if result.ranking:
        if not is_long:
            click.echo()
        _print_ranking(batch, result)
    if is_long:
        click.echo("This is a summary; --out FILE.csv writes every match-up, and --json the whole ranking.")


def print_balance(balance: Balance, result: BalanceResult) -> None:
    measure = balance.measure or "win_rate"
    aim, title = BROKE_WORDS if balance.for_chips and measure in BROKE else MEASURE_WORDS[measure]
    target = balance.grade or amount(measure, balance.target)
    _print_title(balance, "Balance", aim.format(side=balance.side, target=target))
    click.echo(f"{plain(result.text)}\n{plain(result.verdict.text)}\n")
    is_win_rate, scale = measure == "win_rate", 1 if measure == "rounds" else 100
    rows = [
        [
            str(point.value),
            amount(measure, point.measured),
            f"{scale * point.measured_interval[0]:.1f} to {amount(measure, point.measured_interval[1])}",
            *([] if is_win_rate else [percent(point.win_rate)]),
            "nearest" if point.value == result.value else "",
        ]
        for point in sorted((result.confirmed, *result.neighbours), key=lambda point: point.value)
    ]
    header = [balance.knob, title, "95 % interval", *([] if is_win_rate else ["Win rate"]), ""]
    print_table(header, rows, text_columns=0)
    click.echo(
        f"Confirmed on {result.confirmed.trials:,} fresh trials each (seed {result.confirmation_seed})."
    )
    if wider := result.try_values:
        step = max(1, (wider[-1] - wider[0]) // (len(wider) - 1))
        click.echo(f"To go on, add --values={wider[0]}..{wider[-1]}{f'/{step}' if step > 1 else ''}")


def print_weighing(weighing: Weighing, result: WeighingResult) -> None:
    _print_title(weighing, "Weighing", f"{weighing.trials:,} paired trials of each change")
    click.echo(f"{plain(result.text)}\n{plain(result.verdict.text)}\n")
    felt = [weight for weight in result.weights if weight.trials_changed]
    for title in (*WEIGHT_TITLES.values(), OTHER_CHOICE):
        if rows := [
            _weight_row(each) for each in felt if WEIGHT_TITLES.get(each.kind, OTHER_CHOICE) == title
        ]:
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


def _print_title(study: StudySummary, kind: str, what: str) -> None:
    click.secho(plain(f"{study.name or kind}: {what}, seed {study.seed}") + "\n", bold=True)


def _print_sweep(batch: BatchReport) -> None:
    rows = [
        [
            batch.rows.labels[each.row],
            *(percent(side.win_rate) for side in each.sides),
            percent(each.draws / each.trials),
            percent(each.verdict.any_out_rate),
            f"{each.mean_rounds:.1f}",
            each.verdict.headline or each.verdict.difficulty,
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
            "level with the next" if each.noise else "",
        ]
        for each in result.ranking
    ]
    if len(rows) > LONG_ROWS:
        rows[END_ROWS:-END_ROWS] = [["", f"and {len(rows) - 2 * END_ROWS:,} more", "", "", ""]]
    print_table(
        ["Rank", "Name", "Mean win rate", "Party beats" if is_party else "Ahead in", ""], rows, text_columns=2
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
