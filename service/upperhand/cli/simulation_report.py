"""A simulation's result as tables, a histogram and a verdict."""

from math import ceil

import click

from upperhand.cli.terminal import percent, plain, print_table, print_warnings
from upperhand.schemas.simulations import Notable, Simulation, SimulationResult

HISTOGRAM_ROWS = 20
BAR_CHARS = 40
# The longest trials share one row once they are this few.
TAIL_SHARE = 0.002


def print_simulation(simulation: Simulation) -> None:
    result, trials = simulation.result, simulation.trials_done
    assert result, "only a simulation that is done is reported"
    title = f"{simulation.name or 'Simulation'}: {trials:,} trials, seed {simulation.seed}"
    click.secho(plain(title) + "\n", bold=True)
    _print_sides(result, trials)
    click.echo()
    _print_contestants(result)
    click.secho(f"\nRounds (mean {result.rounds.mean:.1f})", bold=True)
    _print_histogram({int(rounds): count for rounds, count in result.rounds.histogram.items()}, trials)
    click.echo(f"\n{plain(result.verdict.text)}")
    click.echo(_notable(result.notable, simulation.seed))
    print_warnings(simulation.warnings)


def _print_sides(result: SimulationResult, trials: int) -> None:
    rows = [
        [
            side.name,
            f"{side.wins:,}",
            percent(side.win_rate, 2),
            f"{100 * side.interval[0]:.2f} to {percent(side.interval[1], 2)}",
            percent(side.any_out_rate),
            percent(side.all_out_rate),
        ]
        for side in result.sides
    ]
    if result.draws:
        rows.append(["(draws)", f"{result.draws:,}", percent(result.draws / trials, 2), "", "", ""])
    print_table(["Side", "Wins", "Win rate", "95 % interval", "Anyone out", "All out"], rows)


def _print_contestants(result: SimulationResult) -> None:
    rows = [
        [
            each.id,
            each.name,
            each.side,
            percent(each.out_rate),
            *(f"{points:.1f}" for points in (each.damage_dealt, each.damage_taken, each.fatigue)),
        ]
        for each in result.contestants
    ]
    print_table(["Id", "Contestant", "Side", "Out", "Dealt", "Taken", "Fatigue"], rows, text_columns=3)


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


def _notable(notable: Notable, seed: int) -> str:
    upset = "" if notable.upset is None else f", upset {notable.upset}"
    return (
        f"Read a trial with --seed {seed} --trial N: "
        f"typical {notable.typical}, shortest {notable.shortest}, longest {notable.longest}{upset}."
    )
