"""A simulation's result as tables, a histogram and a verdict."""

from collections.abc import Callable
from math import ceil

import click

from upperhand.cli.terminal import percent, plain, print_choices, print_table, print_warnings
from upperhand.schemas.jobs.simulations import (
    ContestantResult,
    Left,
    Notable,
    Simulation,
    SimulationResult,
    TableTime,
)

HISTOGRAM_ROWS = 20
BAR_CHARS = 40
# The longest trials share one row once they are this few.
TAIL_SHARE = 0.002
LEFT_LEGEND = "Left is the mean of the vital, and in brackets a bad, a usual and a good trial's."


def print_simulation(simulation: Simulation, unfold: bool = False) -> None:
    """Copies share a row, unless they are to `unfold`."""
    result, trials = simulation.result, simulation.trials_done
    assert result, "only a simulation that is done is reported"
    title = f"{simulation.name or 'Simulation'}: {trials:,} trials, seed {simulation.seed}"
    click.secho(plain(title) + "\n", bold=True)
    click.echo(plain(result.verdict.text))
    if result.table_time:
        click.echo(time_at_table(result.table_time))
    click.echo()
    print_contest(result, unfold)
    click.echo()
    click.echo(how_to_read(result.notable, simulation.seed))
    print_choices(simulation.choices)
    print_warnings(simulation.warnings)


def print_contest(result: SimulationResult, unfold: bool) -> None:
    rounds, trials = result.rounds, sum(result.rounds.histogram.values())
    _print_sides(result, trials)
    click.echo()
    shown = result.contestants if unfold else _folded(result)
    _print_contestants(shown, result.advantage_name)
    if any(each.left and each.left.mean < each.left.unhurt for each in shown):
        click.echo(LEFT_LEGEND)
    if len(shown) < len(result.contestants):
        click.echo("A row of copies is that of the average one; --unfold shows each.")
    _print_moves(shown)
    _print_spent(shown)
    click.secho(f"\nRounds (mean {rounds.mean:.1f})", bold=True)
    _print_histogram({int(length): count for length, count in rounds.histogram.items()}, trials)


def time_at_table(time: TableTime) -> str:
    hours, minutes = divmod(max(1, round(time.minutes)), 60)
    taken = f"{hours} h {minutes} min" if hours else f"{minutes} min"
    exchanges = round(time.exchanges)
    return (
        f"At the table: about {taken}, for {exchanges} exchange{'s' * (exchanges != 1)} "
        f"of {time.minutes_per_exchange:g} min (--minutes-per-exchange)."
    )


def _print_sides(result: SimulationResult, trials: int) -> None:
    sides = result.sides
    columns = {
        "Side": [side.name for side in sides],
        "Wins": [f"{side.wins:,}" for side in sides],
        "Win rate": [percent(side.win_rate, 2) for side in sides],
        "95 % interval": [
            f"{100 * side.interval[0]:.2f} to {percent(side.interval[1], 2)}" for side in sides
        ],
    }
    if any(side.any_out_rate for side in sides):
        columns["Anyone out"] = [percent(side.any_out_rate) for side in sides]
        columns["All out"] = [percent(side.all_out_rate) for side in sides]
    if any(side.any_down_rate not in (None, side.any_out_rate) for side in sides):
        columns["Anyone down"] = [rate_cell(side.any_down_rate) for side in sides]
        columns["All down"] = [rate_cell(side.all_down_rate) for side in sides]
    if any(side.any_died_rate is not None for side in sides):
        columns["A hero dies"] = [rate_cell(side.any_died_rate) for side in sides]
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    if result.draws:
        draws = ["(draws)", f"{result.draws:,}", percent(result.draws / trials, 2)]
        rows.append(draws + [""] * (len(columns) - len(draws)))
    print_table(list(columns), rows)


def _folded(result: SimulationResult) -> list[ContestantResult]:
    groups = {copy: group for group in result.groups or () for copy in group.copies or ()}
    return list({(row := groups.get(each.id, each)).id: row for each in result.contestants}.values())


def _print_contestants(shown: list[ContestantResult], advantage_name: str | None) -> None:
    """A column that would hold nothing but zeros is left out."""
    columns = {
        "Id": [f"{each.id}..{each.copies[-1]}" if each.copies else each.id for each in shown],
        "Contestant": [each.label or each.name for each in shown],
        "Side": [each.side for each in shown],
    }

    def add(title: str, values: list[float | None], cell: Callable[[float | None], str] = mean_cell) -> None:
        if any(values):
            columns[title] = list(map(cell, values))

    is_for_chips = any(each.chips_left is not None for each in shown)
    add("Broke" if is_for_chips else "Down", [each.down_rate for each in shown], rate_cell)
    add("Fled", [each.fled_rate for each in shown], rate_cell)
    add("Out", [None if each.left else each.out_rate for each in shown], rate_cell)
    if any(each.fell_rate != each.down_rate for each in shown):
        add("Ever down", [each.fell_rate for each in shown], rate_cell)
    add("Dies", [each.died_rate for each in shown], rate_cell)
    if any(each.left and each.left.mean < each.left.unhurt for each in shown):
        columns["Left (10/50/90 %)"] = [left_cell(each.left) if each.left else "" for each in shown]
    is_social = is_for_chips or any(each.advantage_won for each in shown)
    add("Actions won" if is_social else "Hits", [each.hit_rate for each in shown], rate_cell)
    add("Dealt", [each.damage_dealt for each in shown])
    add("Taken", [each.damage_taken for each in shown])
    add("Fatigue", [each.fatigue for each in shown])
    add("Foes downed", [each.foes_downed for each in shown])
    add("Healing", [each.healing_given for each in shown])
    add("Chips left", [each.chips_left for each in shown])
    add(f"Won in {advantage_name}" if advantage_name else "Advantage", [each.advantage_won for each in shown])
    print_table(list(columns), zip(*columns.values(), strict=True), text_columns=3)


def _print_moves(shown: list[ContestantResult]) -> None:
    """Only of those who have a choice: a lone move's figures are its owner's."""
    rows = [
        [
            each.label or each.name,
            move.name,
            mean_cell(move.uses),
            rate_cell(move.hit_rate),
            mean_cell(move.damage or None),
            mean_cell(move.healing or None),
        ]
        for each in shown
        if each.moves and len(each.moves) > 1
        for move in each.moves
    ]
    if rows:
        click.echo()
        header = ["Contestant", "Move", "Uses", "Hits", "Damage", "Healing"]
        width = len(header) - (not any(row[-1] for row in rows))
        print_table(header[:width], [row[:width] for row in rows], text_columns=2)


def _print_spent(shown: list[ContestantResult]) -> None:
    rows = [
        [each.label or each.name, pool, mean_cell(points)]
        for each in shown
        for pool, points in (each.spent or {}).items()
        if points
    ]
    if rows:
        click.echo()
        print_table(["Contestant", "Pool", "Spent"], rows, text_columns=2)


def rate_cell(rate: float | None) -> str:
    return "" if rate is None else percent(rate)


def mean_cell(mean: float | None) -> str:
    return "" if mean is None else f"{mean:.1f}"


def left_cell(left: Left) -> str:
    return f"{left.mean:.1f} of {left.unhurt} ({left.p10}/{left.p50}/{left.p90})"


def histogram_rows(histogram: dict[int, int], trials: int) -> list[tuple[str, int]]:
    """At most `HISTOGRAM_ROWS` spans of equal width and one for a thin tail, each with its trials."""
    shortest, longest = min(histogram), max(histogram)
    last, tail = longest, 0
    while (tail := tail + histogram.get(last, 0)) <= TAIL_SHARE * trials:
        last -= 1
    width = ceil((last - shortest + 1) / HISTOGRAM_ROWS)
    spans = [(low, min(low + width - 1, longest)) for low in range(shortest, last + 1, width)]
    if spans[-1][1] < longest:
        spans.append((spans[-1][1] + 1, longest))
    return [
        (f"{low}-{high}" if high > low else str(low), sum(histogram.get(n, 0) for n in range(low, high + 1)))
        for low, high in spans
    ]


def _print_histogram(histogram: dict[int, int], trials: int) -> None:
    rows = histogram_rows(histogram, trials)
    label_chars, most = max(len(label) for label, _ in rows), max(count for _, count in rows)
    for label, count in rows:
        bar = "#" * round(BAR_CHARS * count / most)
        click.echo(f"{label:>{label_chars}}  {percent(count / trials):>7}  {bar}".rstrip())


def how_to_read(notable: Notable, seed: int) -> str:
    upset = "" if notable.upset is None else f", upset {notable.upset}"
    return (
        f"Read a trial with --seed {seed} --trial N: "
        f"typical {notable.typical}, shortest {notable.shortest}, longest {notable.longest}{upset}."
    )
