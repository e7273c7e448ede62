"""`upperhand coach`: better tactics for one side, and how much tactics matter."""

from pathlib import Path
from typing import Any, BinaryIO

import click

import upperhand
from upperhand.cli import files, jobs
from upperhand.cli.client import server_options
from upperhand.cli.mends import check_document_name, offer_mends, write_document
from upperhand.cli.terminal import percent, plain, print_choices, print_json, print_table, print_warnings
from upperhand.formats.reading.subjects import read_subject
from upperhand.rules.setup.mends import mended
from upperhand.schemas.jobs.coachings import Coaching, CoachingResult, Rate, TacticChange


@click.command("coach")
@click.argument("file", type=click.File("rb"))
@click.option("--side", help="Whom to coach.  [default: the first, or the party]")
@click.option("--range", is_flag=True, help="Coach the foes too, and then both in turn.")
@click.option("--trials", metavar="N", help="For each rate that is reported.  [default: 20000]")
@click.option("--seed", metavar="S", help="The same seed gives the same result.  [default: a random one]")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, as the API would.")
@click.option("--out", type=files.OUTPUT_FILE, help="Write FILE with the tactics put in, as .json or .yaml.")
@server_options
def command(
    file: BinaryIO,
    as_json: bool,
    out: Path | None,
    url: str | None,
    key: str | None,
    data_dir: Path,
    **options: Any,
) -> None:
    """Search for one side's best tactics in the set-up or adventure FILE, within its terms."""
    check_document_name(out, file)
    subject = read_subject(files.read_file(file), file.name)
    coaching, result = jobs.run(upperhand.coach, jobs.where(url, key, data_dir), subject, **options)
    if out:
        write_document(out, mended(subject, result.edits))
    print_json(coaching) if as_json else _print(coaching, result)
    print_choices(coaching.choices)
    print_warnings(coaching.warnings)
    offer_mends(subject, file.name)


def _print(coaching: Coaching, result: CoachingResult) -> None:
    click.echo(f"{plain(result.text)}\n")
    ours, theirs = f"Sharp {coaching.coached}", f"Sharp {coaching.others}"
    rates: dict[str, Rate] = {"As written": result.before, ours: result.after}
    rates |= dict(zip((theirs, "Both sharp"), (result.range or [])[2:], strict=False))
    rows = (
        (name, percent(rate.win_rate), " to ".join(map(percent, rate.interval)), percent(rate.any_down_rate))
        for name, rate in rates.items()
    )
    is_for_chips = result.contest is not None and result.contest.stakes == "chips"
    heads = (coaching.side, "Wins", "95 % interval", f"Someone ends {'broke' if is_for_chips else 'down'}")
    shown = len(heads) - (not any(rate.any_down_rate for rate in rates.values()))
    print_table(heads[:shown], (row[:shown] for row in rows))
    _print_changes(ours, result.changes)
    for point in result.range or ():
        if point.play == "sharp_foes":
            _print_changes(theirs, point.changes)
        elif point.play == "both_sharp":
            _print_changes(f"Both sharp: the {coaching.coached}", point.changes)
            _print_changes(f"Both sharp: the {coaching.others}", point.foe_changes or [])
    click.echo(
        f"\nSeed {coaching.seed}; confirmed on {coaching.trials:,} trials of seed {result.confirming_seed}."
    )


def _print_changes(title: str, changes: list[TacticChange]) -> None:
    if changes:
        click.secho(f"\n{title}", bold=True)
    for change in changes:
        click.echo(f"  {plain(change.text)}")
