"""`upperhand weigh`: what one more point, or another choice of dice or effort, buys."""

from pathlib import Path
from typing import Any, BinaryIO

import click

import upperhand
from upperhand.analysis.kinds import WEIGHING
from upperhand.cli import files, jobs
from upperhand.cli.study_reports import print_weighing
from upperhand.formats.reading.subjects import read_subject


@click.command("weigh")
@click.argument("file", type=click.File("rb"))
@click.option(
    "--contestant", "contestants", multiple=True, help="Whose sheet to change.  [default: all on the side]"
)
@click.option("--side", help="Whose win rate to measure.  [default: the contestant's side, or the first]")
@click.option(
    "--all-dice", is_flag=True, help="Try every mixture of dice for the roll, not one size at a time."
)
@click.option("--trials", metavar="N", help="Paired trials for each change.  [default: 20000]")
@jobs.study_options
def command(
    file: BinaryIO,
    as_json: bool,
    out: Path | None,
    url: str | None,
    key: str | None,
    data_dir: Path,
    **options: Any,
) -> None:
    """Measure what a point in each trait, and each choice, buys in the set-up or adventure FILE."""
    files.check_output(out, "--out", file)
    subject = read_subject(files.read_file(file), file.name)
    weighing, result = jobs.run(upperhand.weigh, jobs.where(url, key, data_dir), subject, **options)
    jobs.deliver(
        weighing,
        as_json,
        out,
        csv=lambda: WEIGHING.csv(weighing),
        tables=lambda: print_weighing(weighing, result),
    )
