"""`upperhand weigh`: what one more point, or another choice of dice or effort, buys."""

import secrets
from pathlib import Path
from typing import BinaryIO

import click
from msgspec.structs import replace

from upperhand.analysis.study.subjects import as_fields
from upperhand.analysis.study.weighing import plan_weighing
from upperhand.cli import studies
from upperhand.cli.client import Server
from upperhand.cli.study_reports import print_weighing
from upperhand.formats.reading.subjects import read_subject
from upperhand.formats.study_tables import weighing_csv
from upperhand.schemas.jobs.weighings import Weighing, WeighingRequest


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
@studies.study_options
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
    studies.check_output(out, "--out", file)
    request = studies.request_of(
        WeighingRequest,
        contestants=contestants,
        side=side,
        all_dice=all_dice,
        trials=trials,
        seed=seed,
    )
    subject = read_subject(studies.read_file(file), file.name)
    request = replace(request, **as_fields(subject))
    if url:
        with Server(url, key, data_dir) as server:
            weighing = studies.run_there(server, "/v1/weighings", request, Weighing)
    else:
        weighing = studies.run_here(plan_weighing(request, secrets.randbits(32)), subject.name, Weighing)
    result = weighing.result
    assert result, "a weighing that is done has a result"
    studies.deliver(
        weighing,
        as_json,
        out,
        csv=lambda: weighing_csv(result),
        tables=lambda: print_weighing(weighing, result),
    )
