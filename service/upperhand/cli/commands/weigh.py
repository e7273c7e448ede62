"""`upperhand weigh`: what one more point, or another choice of dice or effort, buys."""

from pathlib import Path
from typing import BinaryIO

import click
from msgspec.structs import replace

from upperhand.analysis.kinds import WEIGHING
from upperhand.analysis.study.subjects import as_fields
from upperhand.cli import files, jobs
from upperhand.cli.study_reports import print_weighing
from upperhand.formats.reading.subjects import read_subject
from upperhand.schemas.jobs.weighings import WeighingRequest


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
    contestants: tuple[str, ...],
    side: str | None,
    all_dice: bool,
    trials: str | None,
    seed: str | None,
    as_json: bool,
    out: Path | None,
    url: str | None,
    key: str | None,
    data_dir: Path,
) -> None:
    """Measure what a point in each trait, and each choice, buys in the set-up or adventure FILE."""
    files.check_output(out, "--out", file)
    request = jobs.request_of(
        WeighingRequest,
        contestants=contestants,
        side=side,
        all_dice=all_dice,
        trials=trials,
        seed=seed,
    )
    subject = read_subject(files.read_file(file), file.name)
    weighing = jobs.run(WEIGHING, replace(request, **as_fields(subject)), url, key, data_dir)
    result = weighing.result
    assert result, "a weighing that is done has a result"
    jobs.deliver(
        weighing,
        as_json,
        out,
        csv=lambda: WEIGHING.csv(weighing),
        tables=lambda: print_weighing(weighing, result),
    )
